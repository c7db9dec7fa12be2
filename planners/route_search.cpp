#include "sonde/planners/route_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/core/hash_map.h"

namespace sonde {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Routes that reach the same state with the same readings share a node.
struct Node {
  struct Child {
    const Move* move;
    Node* node;
  };

  double visits = 0;
  double total = 0;  ///< Of the rewards of the rollouts through here.
  std::span<Child> children;  ///< Listed at the second visit.
  std::size_t tried = 0;      ///< The first so many children have a node.
  bool exhausted = false;     ///< Every route from here has its final score.
};

class RouteSearch {
 public:
  RouteSearch(const Vehicle& vehicle, Draft& draft, Evaluator& evaluator,
              const RouteSearchOptions& options, Key key)
      : vehicle_(vehicle), draft_(draft), evaluator_(evaluator), options_(options), random_(key) {}

  ScoredRoute run(std::span<const Place> hint, Budget& budget) {
    if (!options_.samples && !hint.empty()) {
      follow(hint);
    }
    while (!root_.exhausted && !unbeatable() && budget.spend()) {
      roll_out();
    }
    draft_.clear();
    if (!options_.samples) {
      return std::move(best_);
    }
    const Node::Child& chosen = *std::ranges::max_element(
        root_.children.first(root_.tried), {}, [](const auto& child) { return mean(*child.node); });
    return {{chosen.move->to}, mean(*chosen.node)};
  }

 private:
  /// Past this many nodes and children the tree stops growing, which bounds its memory.
  static constexpr std::size_t largest_tree = std::size_t{1} << 22;

  static double mean(const Node& node) { return node.total / node.visits; }

  [[nodiscard]] bool unbeatable() const {
    return !options_.samples && best_.score >= evaluator_.ceiling();
  }

  void follow(std::span<const Place> route) {
    const Arena::Scope scope(scratch_);
    draft_.clear();
    for (const Place place : route) {
      const std::span<const Move> moves = vehicle_.moves(draft_.state(), scratch_);
      const auto move = std::ranges::find(moves, place, &Move::to);
      if (move == moves.end()) {
        break;
      }
      draft_.extend(*move);
    }
    finish_at_random();
    reward();
  }

  void roll_out() {
    draft_.clear();
    path_.assign(1, &root_);
    for (Node* node = &root_; node == &root_ || node->visits > 0;) {
      node = descend(*node);
      if (node == nullptr) {
        break;
      }
      path_.push_back(node);
    }
    const bool at_the_end = !finish_at_random();
    const double gained = reward();
    for (Node* node : path_) {
      node->visits += 1;
      node->total += gained;
    }
    path_.back()->exhausted |= at_the_end && !options_.samples;
  }

  /// Makes one move down the tree. Null if the tree ends here.
  Node* descend(Node& node) {
    const bool may_grow = nodes_.size() + children_ < largest_tree;
    if (may_grow && node.children.empty()) {
      list_children(node);
    }
    const Node::Child* chosen = most_promising(node);
    if (may_grow && node.tried < node.children.size() && (chosen == nullptr || widens(node))) {
      Node::Child& child = node.children[node.tried++];
      draft_.extend(*child.move);
      Node*& shared = nodes_[draft_.hash()];
      if (shared == nullptr) {
        shared = tree_.filled(1, Node{}).data();
      }
      return child.node = shared;
    }
    if (chosen == nullptr) {
      node.exhausted = node.tried > 0 && node.tried == node.children.size();
      return nullptr;
    }
    draft_.extend(*chosen->move);
    return chosen->node;
  }

  /// Whether to try the next child now. Those that read nothing new join only gradually.
  [[nodiscard]] bool widens(const Node& node) const {
    return !options_.prefer_new || draft_.reads_new(*node.children[node.tried].move) ||
           static_cast<double>(4 * node.tried * node.tried) <= node.visits;
  }

  /// The upper-confidence rule (thesis equation 3.1), over the children tried and not exhausted.
  [[nodiscard]] const Node::Child* most_promising(const Node& node) const {
    const double scale = options_.scaled && highest_ > lowest_ ? highest_ - lowest_ : 1;
    const double bonus = options_.exploration * scale * std::sqrt(2 * std::log(node.visits + 1));
    const Node::Child* chosen = nullptr;
    double highest = -infinity;
    for (const Node::Child& child : node.children.first(node.tried)) {
      const double bound = mean(*child.node) + bonus / std::sqrt(child.node->visits);
      if (!child.node->exhausted && bound > highest) {
        highest = bound;
        chosen = &child;
      }
    }
    return chosen;
  }

  void list_children(Node& node) {
    const std::span<const Move> moves = vehicle_.moves(draft_.state(), tree_);
    node.children = tree_.take<Node::Child>(moves.size());
    children_ += moves.size();
    for (std::size_t i = 0; i < moves.size(); ++i) {
      node.children[i] = {&moves[i], nullptr};
      std::swap(node.children[i], node.children[random_.below(i + 1)]);
    }
    if (options_.prefer_new) {
      std::partition(node.children.begin(), node.children.end(),
                     [&](const auto& child) { return draft_.reads_new(*child.move); });
    }
  }

  /// Returns whether any move was left to make.
  bool finish_at_random() {
    for (bool moved = false;; moved = true) {
      const Arena::Scope scope(scratch_);
      const std::span<const Move> moves = vehicle_.moves(draft_.state(), scratch_);
      if (moves.empty()) {
        return moved;
      }
      draft_.extend(pick(moves));
    }
  }

  const Move& pick(std::span<const Move> moves) {
    constexpr double preference = 0.95;
    if (options_.prefer_new && random_.uniform() < preference) {
      const std::span<const Move*> fresh = scratch_.take<const Move*>(moves.size());
      std::size_t count = 0;
      for (const Move& move : moves) {
        fresh[count] = &move;
        count += draft_.reads_new(move) ? 1 : 0;
      }
      if (count > 0) {
        return *fresh[random_.below(count)];
      }
    }
    return moves[random_.below(moves.size())];
  }

  /// Scores the finished draft.
  double reward() {
    double score = 0;
    if (options_.samples) {
      Window& window = windows_[draft_.probes_hash()];
      window = {window.count == 0 ? random_() >> 1 : window.first,
                window.count + *options_.samples};
      score = evaluator_.score_on(window, draft_.probes());
    } else {
      score = evaluator_.score(Outlook::now, draft_.probes());
      // Of equal routes, the one that reads sooner leaves more room to change the plan.
      if (std::pair(score, draft_.promptness()) > std::pair(best_.score, best_promptness_)) {
        best_.places = draft_.route();
        best_.score = score;
        best_promptness_ = draft_.promptness();
      }
    }
    lowest_ = std::min(lowest_, score);
    highest_ = std::max(highest_, score);
    return score;
  }

  const Vehicle& vehicle_;
  Draft& draft_;
  Evaluator& evaluator_;
  const RouteSearchOptions& options_;
  RandomStream random_;

  Arena tree_;
  Arena scratch_;
  Node root_;
  HashMap<Node*> nodes_;
  std::size_t children_ = 0;
  HashMap<Window> windows_;  ///< The worlds that each set of readings has been scored on.
  std::vector<Node*> path_;
  ScoredRoute best_{.score = -infinity};
  std::uint64_t best_promptness_ = 0;
  double lowest_ = infinity;
  double highest_ = -infinity;
};

}  // namespace

ScoredRoute search_routes(const Vehicle& vehicle, Draft& draft, Evaluator& evaluator,
                          std::span<const Place> hint, const RouteSearchOptions& options,
                          Budget& budget, Key key) {
  return RouteSearch(vehicle, draft, evaluator, options, key).run(hint, budget);
}

}  // namespace sonde
