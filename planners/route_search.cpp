#include "sonde/planners/route_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/core/hash_map.h"
#include "sonde/planners/rollout_move.h"
#include "sonde/planners/route_node.h"
#include "sonde/planners/survival.h"

namespace sonde {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class RouteSearch {
 public:
  RouteSearch(const RouteProblem& problem, const RouteSearchOptions& options, Key key)
      : problem_(problem), draft_(problem.draft), options_(options), random_(key) {}

  ScoredRoute run(Budget& budget) {
    if (const std::optional<double>& threshold = problem_.goal.threshold()) {
      // The mission has found the threshold unmet, whatever this estimate says.
      start_score_ = std::min(estimate(), *threshold - 1e-3 * std::abs(*threshold));
    }
    if (!options_.samples && !problem_.hint.empty()) {
      follow(problem_.hint);
    }
    while (!root_.exhausted && !unbeatable() && budget.spend()) {
      roll_out();
    }
    if (options_.samples) {
      choose_by_means();
    }
    return std::move(best_);
  }

 private:
  using Node = RouteNode;

  /// Past this many nodes and children the tree stops growing, which bounds its memory.
  static constexpr std::size_t largest_tree = std::size_t{1} << 22;

  [[nodiscard]] bool unbeatable() const {
    return !options_.samples && !problem_.goal.threshold() &&
           best_.reward >= problem_.evaluator.ceiling();
  }

  void restart() {
    draft_.rewind();
    score_ = start_score_;
    met_at_.reset();
    survival_ = {};
  }

  [[nodiscard]] Viewpoint view() const {
    return {.evaluator = problem_.crediting, .outlook = Outlook::now, .unseen = draft_.probes()};
  }

  [[nodiscard]] std::uint64_t node_key() const {
    const std::uint64_t key = problem_.goal.hash(draft_.state()) + draft_.probes_hash();
    return draft_.risky() ? key + scramble(draft_.risk_hash() + survival_.hash()) : key;
  }

  /// Under `until`, also notes where between the move's ends the threshold is met.
  void extend(const Move& move) {
    const Goal& goal = problem_.goal;
    const double cost_before = goal.cost(draft_.state());
    survival_.risk(move, [&] { return reward_here(); });
    draft_.extend(move, view(), scratch_);
    if (!goal.threshold()) {
      return;
    }
    const double before = std::exchange(score_, estimate());
    if (goal.met(score_)) {
      const double part = score_ > before ? (*goal.threshold() - before) / (score_ - before) : 1;
      met_at_ = std::lerp(cost_before, goal.cost(draft_.state()), std::min(part, 1.0));
    }
  }

  [[nodiscard]] std::span<const Move> open_moves(Arena& arena) {
    return met_at_ ? std::span<const Move>() : draft_.moves(view(), arena);
  }

  void follow(std::span<const Place> route) {
    const Arena::Scope scope(scratch_);
    restart();
    for (const Place place : route) {
      const std::span<const Move> moves = open_moves(scratch_);
      const auto move = std::ranges::find(moves, place, &Move::to);
      if (move == moves.end()) {
        break;
      }
      extend(*move);
    }
    finish_at_random();
    reward();
  }

  void roll_out() {
    restart();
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
    if (met_at_) {
      return nullptr;
    }
    const bool may_grow = nodes_.size() + children_ < largest_tree;
    if (may_grow && node.children.empty()) {
      list_children(node);
    }
    const Node::Child* chosen = select(node);
    if (may_grow && node.tried < node.children.size() && (chosen == nullptr || widens(node))) {
      Node::Child& child = node.children[node.tried++];
      extend(*child.move);
      Node*& shared = nodes_[node_key()];
      if (shared == nullptr) {
        shared = tree_.filled(1, Node{}).data();
      }
      return child.node = shared;
    }
    if (chosen == nullptr) {
      node.exhausted = node.tried > 0 && node.tried == node.children.size();
      return nullptr;
    }
    extend(*chosen->move);
    return chosen->node;
  }

  /// Whether to try the next child now. Those that read nothing new join only gradually.
  [[nodiscard]] bool widens(const Node& node) const {
    return !options_.prefer_new || draft_.reads_new(*node.children[node.tried].move) ||
           static_cast<double>(4 * node.tried * node.tried) <= node.visits;
  }

  [[nodiscard]] const Node::Child* select(const Node& node) {
    const double scale = options_.scaled && highest_ > lowest_ ? highest_ - lowest_ : 1;
    const double exploration = options_.exploration * scale;
    return options_.steps.selection ? node.selected(options_.steps, exploration, random_, scratch_)
                                    : node.most_promising(exploration);
  }

  void list_children(Node& node) {
    const std::span<const Move> moves = open_moves(tree_);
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
      const std::span<const Move> moves = open_moves(scratch_);
      if (moves.empty()) {
        return moved;
      }
      const auto& step = options_.steps.rollout;
      extend(step ? moves[checked_choice("rollout", step(moves, draft_, random_), moves.size())]
                  : rollout_move(moves, draft_, options_.prefer_new, random_, scratch_));
    }
  }

  /// The draft's expected score.
  double estimate() {
    if (problem_.estimator) {
      return problem_.earned + checked_estimate(problem_.estimator(draft_.probes()));
    }
    if (!options_.samples) {
      return problem_.earned + problem_.evaluator.score(Outlook::now, draft_.probes());
    }
    Window& window = windows_[draft_.probes_hash()];
    window = {window.count == 0 ? random_() >> 1 : window.first, window.count + *options_.samples};
    return problem_.earned + problem_.evaluator.score_on(window, draft_.probes());
  }

  /// Of a mission that ends where the draft does (thesis Algorithm 2).
  double reward_here() {
    const Goal& goal = problem_.goal;
    return met_at_ ? -*met_at_
                   : goal.reward(draft_.state(), goal.threshold() ? score_ : estimate());
  }

  /// Of the finished draft.
  double reward() {
    const double gained = survival_.mean(reward_here());
    // Of equal routes, the one that reads sooner leaves more room to change the plan.
    if (std::pair(gained, draft_.promptness()) > std::pair(best_.reward, best_promptness_)) {
      keep_draft(gained);
    }
    lowest_ = std::min(lowest_, gained);
    highest_ = std::max(highest_, gained);
    return gained;
  }

  void keep_draft(double reward) {
    best_ = {draft_.route(), {draft_.probes().begin(), draft_.probes().end()}, reward};
    best_promptness_ = draft_.promptness();
  }

  /// When single rewards are noisy, the route is that of the best means (thesis Algorithm 1).
  void choose_by_means() {
    restart();
    std::optional<double> reward;
    for (const Node* node = &root_; node->tried > 0 && !met_at_;) {
      const Node::Child& chosen =
          *std::ranges::max_element(node->children.first(node->tried), {},
                                    [](const auto& child) { return child.node->mean(); });
      extend(*chosen.move);
      node = chosen.node;
      reward = reward.value_or(node->mean());
    }
    finish_at_random();
    keep_draft(*reward);
  }

  const RouteProblem& problem_;
  RouteDraft& draft_;
  const RouteSearchOptions& options_;
  RandomStream random_;

  // Under `until`: the score at the start and at the draft's end, and the cost of meeting it.
  double start_score_ = 0;
  double score_ = 0;
  std::optional<double> met_at_;

  Survival survival_;  ///< Of the draft.

  Arena tree_;
  Arena scratch_;
  Node root_;
  HashMap<Node*> nodes_;
  std::size_t children_ = 0;
  HashMap<Window> windows_;  ///< The worlds that each set of readings has been scored on.
  std::vector<Node*> path_;
  ScoredRoute best_{.reward = -infinity};
  std::uint64_t best_promptness_ = 0;
  double lowest_ = infinity;
  double highest_ = -infinity;
};

}  // namespace

ScoredRoute search_routes(const RouteProblem& problem, const RouteSearchOptions& options,
                          Budget& budget, Key key) {
  return RouteSearch(problem, options, key).run(budget);
}

}  // namespace sonde
