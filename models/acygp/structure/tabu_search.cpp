#include "sonde/models/acygp/structure/tabu_search.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <set>
#include <utility>

#include "sonde/core/random.h"

namespace sonde {
namespace {

/// Adds or drops the edge from `parent` to `child`, and if `reverses` adds the opposite one.
struct EdgeChange {
  std::size_t parent = 0;
  std::size_t child = 0;
  bool reverses = false;

  [[nodiscard]] Graph applied_to(Graph graph) const {
    graph[child] ^= set_of(parent);
    graph[parent] |= reverses ? set_of(child) : 0;
    return graph;
  }
};

/// Those that keep to the constraints and make no cycle.
std::vector<EdgeChange> changes_to(const Graph& graph, const Constraints& constraints) {
  const std::vector<AttributeSet> ancestors = ancestors_in(graph);
  const auto can_take = [&](std::size_t child, std::size_t parent) {
    return constraints.allows(child, graph[child] | set_of(parent));
  };
  std::vector<EdgeChange> changes;
  for (const std::size_t child : Members{constraints.modelled()}) {
    AttributeSet remote = 0;  // Ancestors by a path of several edges.
    for (const std::size_t parent : Members{graph[child]}) {
      remote |= ancestors[parent];
    }
    for (const std::size_t parent : Members{constraints.optional(child)}) {
      const bool present = has_member(graph[child], parent);
      if (present || (can_take(child, parent) && !has_member(ancestors[parent], child))) {
        changes.push_back({.parent = parent, .child = child});
      }
      if (present && can_take(parent, child) && !has_member(remote, parent)) {
        changes.push_back({.parent = parent, .child = child, .reverses = true});
      }
    }
  }
  return changes;
}

class TabuSearch {
 public:
  TabuSearch(const Constraints& constraints, FittedFamilies& families, const SearchOptions& options)
      : constraints_(constraints),
        families_(families),
        options_(options),
        random_(Key{options.seed}) {}

  std::vector<ScoredGraph> run() {
    climb(options_.start.empty() ? constraints_.required() : options_.start);
    for (std::size_t restart = 0; restart < options_.tabu.restarts; ++restart) {
      climb(shaken(best_.front().graph));
    }
    return std::move(best_);
  }

 private:
  void climb(Graph graph) {
    visited_ = {graph};
    double summit = score_of(graph);
    offer({graph, summit});
    std::size_t idle = 0;
    for (std::size_t step = 0; step < options_.tabu.most_steps && idle < options_.tabu.patience;
         ++step) {
      families_.throw_if_interrupted();
      if (!advance(graph)) {
        return;
      }
      const double score = score_of(graph);
      idle = score > summit ? 0 : idle + 1;
      summit = std::max(summit, score);
    }
  }

  /// Moves to the best neighbour that has not been visited, if there is one.
  bool advance(Graph& graph) {
    const double score = score_of(graph);
    Graph chosen;
    double most = -std::numeric_limits<double>::infinity();
    for (const EdgeChange& change : changes_to(graph, constraints_)) {
      const double gain = gain_of(change, graph);
      const bool is_listed =
          best_.size() < options_.structures || score + gain > best_.back().score;
      if (!is_listed && gain <= most) {
        continue;
      }
      Graph next = change.applied_to(graph);
      if (is_listed) {
        offer({next, score_of(next)});
      }
      if (gain > most && !visited_.contains(next)) {
        most = gain;
        chosen = std::move(next);
      }
    }
    if (chosen.empty()) {
      return false;
    }
    graph = std::move(chosen);
    visited_.insert(graph);
    return true;
  }

  /// Reverses or drops edges at random. Unlike a wholly random graph, the result stays sparse, and
  /// most of its families have been fitted.
  Graph shaken(Graph graph) {
    for (std::size_t shake = 0; shake < graph.size(); ++shake) {
      std::vector<EdgeChange> changes = changes_to(graph, constraints_);
      std::erase_if(changes, [&](const EdgeChange& change) {
        return !has_member(graph[change.child], change.parent);
      });
      if (!changes.empty()) {
        graph = changes[random_.below(changes.size())].applied_to(std::move(graph));
      }
    }
    return graph;
  }

  double gain_of(const EdgeChange& change, const Graph& graph) {
    const auto gain = [&](std::size_t child, std::size_t parent) {
      return families_.score(child, graph[child] ^ set_of(parent)) -
             families_.score(child, graph[child]);
    };
    return gain(change.child, change.parent) +
           (change.reverses ? gain(change.parent, change.child) : 0);
  }

  double score_of(const Graph& graph) {
    double score = 0;
    for (const std::size_t child : Members{constraints_.modelled()}) {
      score += families_.score(child, graph[child]);
    }
    return score;
  }

  void offer(ScoredGraph scored) {
    const auto equals =
        std::ranges::equal_range(best_, scored.score, std::greater{}, &ScoredGraph::score);
    if (std::ranges::find(equals, scored.graph, &ScoredGraph::graph) == equals.end()) {
      best_.insert(equals.end(), std::move(scored));
      best_.resize(std::min(best_.size(), options_.structures));
    }
  }

  const Constraints& constraints_;
  FittedFamilies& families_;
  const SearchOptions& options_;
  RandomStream random_;
  std::set<Graph> visited_;  ///< Since the last start.
  std::vector<ScoredGraph> best_;
};

}  // namespace

std::vector<ScoredGraph> tabu_search(const Constraints& constraints, FittedFamilies& families,
                                     const SearchOptions& options) {
  return TabuSearch(constraints, families, options).run();
}

}  // namespace sonde
