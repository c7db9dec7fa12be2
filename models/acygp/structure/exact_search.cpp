#include "sonde/models/acygp/structure/exact_search.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "sonde/models/acygp/structure/a_star.h"
#include "sonde/models/acygp/structure/evaluation_rules.h"
#include "sonde/models/acygp/structure/subsets.h"

namespace sonde {
namespace {

/// The graphs that agree with `model` on the attributes before `pivot`, and give `pivot` none of
/// the `excluded` sets of parents.
struct GraphClass {
  Graph model;
  std::size_t pivot = 0;
  std::vector<AttributeSet> excluded;
};

/// Keeps classes of graphs in a queue, by an upper bound on their scores. It takes the first, finds
/// its best graph under the bounds, and fits more families if that graph's score is only a bound.
/// A graph that leads with an exact score is the best left. The rest of its class is then split
/// into smaller ones, as in Lawler's method, so that no graph is found twice.
class ExactSearch {
 public:
  ExactSearch(const Constraints& constraints, FittedFamilies& families,
              const SearchOptions& options)
      : constraints_(constraints),
        families_(families),
        options_(options),
        bounds_(constraints.attributes()) {
    for (const std::size_t child : Members{constraints.modelled()}) {
      bounds_[child].emplace(constraints, child, families);
      if (options.method == SearchMethod::a_star) {
        fit_every_family(child);
      }
    }
  }

  std::vector<ScoredGraph> run() {
    std::vector<ScoredGraph> found;
    queue_.emplace(std::numeric_limits<double>::infinity(), GraphClass{});
    while (found.size() < options_.structures && !queue_.empty()) {
      families_.throw_if_interrupted();
      auto first = queue_.extract(queue_.begin());
      const std::optional<std::vector<Placement>> order = best_order_in(first.mapped());
      if (!order) {
        continue;
      }
      ScoredGraph best = graph_of(*order);
      const bool leads = queue_.empty() || best.score >= queue_.begin()->first;
      if (leads && is_exact(*order)) {
        split(std::move(first.mapped()), best);
        found.push_back(std::move(best));
        continue;
      }
      if (leads) {
        tighten_along(*order);
      }
      first.key() = best.score;
      queue_.insert(std::move(first));
    }
    // They are in order already, unless a fit has broken a bound.
    std::ranges::stable_sort(found, std::greater{}, &ScoredGraph::score);
    return found;
  }

 private:
  void fit_every_family(std::size_t child) {
    for_each_subset(constraints_.optional(child), [&](AttributeSet chosen) {
      const AttributeSet parents = constraints_.required()[child] | chosen;
      if (constraints_.allows(child, parents)) {
        bounds_[child]->fit(parents);
      }
    });
  }

  std::optional<std::vector<Placement>> best_order_in(const GraphClass& graphs) {
    for (const std::size_t child : Members{constraints_.modelled()}) {
      bounds_[child]->exclude(child == graphs.pivot ? graphs.excluded
                                                    : std::vector<AttributeSet>{});
    }
    return best_order(constraints_, [&](std::size_t child, AttributeSet available) {
      if (child >= graphs.pivot) {
        return bounds_[child]->best_among(available);
      }
      const AttributeSet parents = graphs.model[child];
      return is_subset(parents, available) ? ParentChoice{parents, families_.score(child, parents)}
                                           : ParentChoice{};
    });
  }

  [[nodiscard]] ScoredGraph graph_of(const std::vector<Placement>& order) const {
    ScoredGraph scored{.graph = Graph(constraints_.attributes())};
    for (const Placement& step : order) {
      scored.graph[step.child] = step.choice.parents;
      scored.score += step.choice.score;
    }
    return scored;
  }

  [[nodiscard]] bool is_exact(const Placement& step) const {
    return bounds_[step.child]->is_fitted(step.choice.parents);
  }

  [[nodiscard]] bool is_exact(const std::vector<Placement>& order) const {
    return std::ranges::all_of(order, [&](const Placement& step) { return is_exact(step); });
  }

  void tighten_along(const std::vector<Placement>& order) {
    for (const Placement& step : order) {
      if (!is_exact(step)) {
        tighten(*bounds_[step.child], step.before, options_.rule);
      }
    }
  }

  /// Queues all of `graphs` but `best`, by the first attribute at which a graph differs from it.
  void split(GraphClass graphs, const ScoredGraph& best) {
    for (std::size_t pivot = graphs.pivot; pivot < best.graph.size(); ++pivot) {
      GraphClass part{best.graph, pivot, std::exchange(graphs.excluded, {})};
      part.excluded.push_back(best.graph[pivot]);
      if (constraints_.optional(pivot) != 0) {
        queue_.emplace(best.score, std::move(part));
      }
    }
  }

  const Constraints& constraints_;
  FittedFamilies& families_;
  const SearchOptions& options_;
  std::vector<std::optional<ParentBounds>> bounds_;  ///< None for a known attribute.
  std::multimap<double, GraphClass, std::greater<>> queue_;
};

}  // namespace

std::vector<ScoredGraph> exact_search(const Constraints& constraints, FittedFamilies& families,
                                      const SearchOptions& options) {
  return ExactSearch(constraints, families, options).run();
}

}  // namespace sonde
