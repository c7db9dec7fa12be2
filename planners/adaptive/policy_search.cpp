#include "sonde/planners/adaptive/policy_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace sonde {
namespace {

// Effort is counted so that an outcome is worth branching on if it gets 1.
constexpr double first_effort = 16;
constexpr double growth = 2;              // From one pass to the next.
constexpr double worth_revisiting = 1.5;  // Times a node's last effort.
constexpr double entry_effort = 32;       // What a move must get to be tried beside the first.
constexpr double no_effort = 1e-300;      // Marks a node that has only a fixed route.

/// A move that trails by this share of the policy's whole gain gets a quarter of the effort.
constexpr double tolerance = 0.03;

/// Every move has this much promise, so that all are tried in the end.
constexpr float least_promise = 1e-3F;

// With few worlds left, a choice would fit their accidents.
constexpr double fewest_to_branch = 8;
constexpr double fewest_to_choose = 16;

constexpr std::size_t first_edges = 24;
constexpr std::size_t deepest = 200;  // The search recurses once a move.

}  // namespace

PolicySearch::Result PolicySearch::run(const Outlook& outlook, Budget& budget) {
  budget_ = &budget;
  stopped_ = false;
  const Arena::Scope scope(scratch_);
  const std::span<const Move> moves = path_.open_moves(outlook, scratch_);
  Node*& slot = node_at(outlook);
  if (slot == nullptr || slot->edges.empty() || !slot->edges.front().value) {
    slot = tree_.filled(1, Node{}).data();
    list_edges(*slot, outlook, moves);
  }
  Node& root = *slot;
  const double as_it_stands = path_.end_here(outlook, 1);
  constexpr double most_effort = 1e18;
  for (double effort = std::max(first_effort, growth * root.effort);
       !root.value.solved && !stopped_ && effort < most_effort; effort *= growth) {
    improve(root, outlook, moves, effort);
    tolerance_ = tolerance * std::abs(root.value.mean - as_it_stands);
    if (path_.over(outlook)) {
      break;
    }
  }

  Result result{.gain = root.value.mean - as_it_stands, .solved = root.value.solved};
  for (const Edge& edge : root.edges) {
    if (edge.value) {
      result.moves.push_back({moves[edge.move].to, edge.value->mean});
    }
  }
  return result;
}

// In a replay, effort stands for the chance of getting there.
PolicySearch::Replay PolicySearch::replay(const Outlook& outlook) {
  Replay replay;
  path_.replay = &replay;
  solve(outlook, 1);
  path_.replay = nullptr;
  return replay;
}

PolicySearch::Node*& PolicySearch::node_at(const Outlook& outlook) {
  std::uint64_t key =
      setting_.payoff.goal.hash(setting_.draft.state()) + outlook.hash + setting_.draft.risk_hash();
  for (const Probe& probe : path_.unseen) {
    key += hash(probe);
  }
  return nodes_[key];
}

PolicySearch::Value PolicySearch::solve(const Outlook& outlook, double effort) {
  const Arena::Scope scope(scratch_);
  const std::span<const Move> moves = path_.open_moves(outlook, scratch_);
  if (moves.empty() || path_.over(outlook)) {
    return {path_.end_here(outlook, effort), true};
  }
  Node*& slot = node_at(outlook);
  if (path_.replay != nullptr) {
    return slot != nullptr && !slot->edges.empty() && slot->edges.front().value
               ? try_move(moves[slot->edges.front().move], outlook, effort)
               : Value{path_.finish(outlook, effort)};
  }
  if (slot == nullptr) {
    slot = tree_.filled(1, Node{}).data();
    bytes_ += 4 * sizeof(Node);  // With its entries in this table and the evaluator's.
  } else if (slot->value.solved || stopped_ ||
             effort < std::max(1.0, worth_revisiting * slot->effort)) {
    return slot->value;
  }
  return revisit(*slot, outlook, moves, effort);
}

PolicySearch::Value PolicySearch::revisit(Node& node, const Outlook& outlook,
                                          std::span<const Move> moves, double effort) {
  stopped_ = !budget_->spend() || stopped_ || full();
  if (node.effort == 0 && path_.unseen.empty() && !std::isinf(setting_.evaluator.ceiling()) &&
      at_ceiling(setting_.evaluator.score(outlook))) {
    if (const double value = path_.finish(outlook, effort); at_ceiling(value)) {
      return node.value = {value, true};
    }
  }
  const bool thin = setting_.evaluator.support(outlook) < fewest_to_branch;
  if (effort >= 1 && !thin && !stopped_ && setting_.draft.route().size() < deepest) {
    if (node.edges.empty()) {
      list_edges(node, outlook, moves);
    }
    if (node.edges.front().value || node.edges.front().promise > least_promise ||
        enters(effort, least_promise)) {
      improve(node, outlook, moves, effort);
      return node.value;
    }
  }
  if (node.effort == 0) {
    node.value = {path_.finish(outlook, effort), thin};
  }
  node.effort = std::max(stopped_ ? node.effort : effort, no_effort);
  return node.value;
}

/// Lists the most promising moves, or four times as many as before.
void PolicySearch::list_edges(Node& node, const Outlook& outlook, std::span<const Move> moves) {
  const std::size_t most_edges = std::max(first_edges, 4 * node.edges.size());
  const RouteDraft& draft = setting_.draft;
  const Arena::Scope scope(scratch_);
  const std::span<float> promises = scratch_.take<float>(moves.size());
  setting_.guide.rate(setting_.guide.prospects(outlook, path_.unseen, moves, budget_, scratch_),
                      moves, promises, scratch_);
  const float scale = 1 / std::max(std::ranges::max(promises), std::numeric_limits<float>::min());

  const std::span<Edge> edges = scratch_.take<Edge>(moves.size());
  std::size_t count = 0;
  for (std::uint32_t move = 0; move < moves.size(); ++move) {
    const bool reads = std::ranges::any_of(moves[move].probes,
                                           [&](const Probe& probe) { return draft.useful(probe); });
    // A last move that reads nothing is worth trying only if readings can do harm, or moves can
    // fail.
    if (reads || draft.risky() || draft.state().moves_left > 1 ||
        !setting_.evaluator.readings_never_hurt() || (count == 0 && move + 1 == moves.size())) {
      edges[count++] = {
          .move = move,
          .promise = std::max(promises[move] * scale, reads ? least_promise : least_promise / 2)};
    }
  }
  const std::span<Edge> all = edges.first(count);
  for (const Edge& old : node.edges) {
    *std::ranges::lower_bound(all, old.move, {}, &Edge::move) = old;
  }

  // Those already tried stay, the best in front. Ties must not favour a table's first rows.
  const std::uint32_t front = node.edges.empty() ? ~0U : node.edges.front().move;
  const auto order = [&](const Edge& edge) {
    return std::tuple(edge.move != front, !edge.value, -edge.promise,
                      scramble(edge.move + outlook.hash));
  };
  const bool thin = setting_.evaluator.support(outlook) < fewest_to_choose;
  const std::size_t kept = std::min(count, thin ? 1 : most_edges);
  node.unlisted = 0;
  if (kept < count) {
    std::ranges::nth_element(all, all.begin() + static_cast<std::ptrdiff_t>(kept), {}, order);
    node.unlisted = thin ? 0 : all[kept].promise;
  }
  std::swap(all.front(), *std::ranges::min_element(all.first(kept), {}, order));
  node.edges = tree_.copy<Edge>(all.first(kept));
  bytes_ += node.edges.size_bytes();
}

/// Whether a node with this effort tries a further move. Near the end that is cheap.
bool PolicySearch::enters(double effort, float promise) const {
  const std::uint32_t moves_left = std::min(setting_.draft.state().moves_left, 30U);
  return effort * promise >= std::min<double>(entry_effort, 1U << moves_left);
}

/// Allows for the rounding of weights in single precision. With risk, a safer move may yet be
/// found.
bool PolicySearch::at_ceiling(double value) const {
  return setting_.payoff.linear() && !setting_.draft.risky() &&
         value >= setting_.evaluator.ceiling() - 1e-6;
}

/// A move's claim on its node's effort.
double PolicySearch::weight(const Node& node, const Edge& edge, double effort) const {
  if (edge.value && edge.value->solved) {
    return 0;
  }
  if (&edge == &node.edges.front()) {
    return 1;
  }
  if (!edge.value) {
    return enters(effort, edge.promise) ? edge.promise : 0;
  }
  const double gap = node.value.mean - edge.value->mean;
  const double near = gap <= 0 ? 1 : tolerance_ / (tolerance_ + gap);
  // Only the root's moves are compared in the end, and a fair comparison needs equal effort.
  const bool root = setting_.draft.route().empty();
  return std::max(near * near, 1e-3) * (root ? 1 : std::sqrt(edge.promise));
}

/// Both have been tried. Of moves that tie, the more promising is better.
bool PolicySearch::better(const Edge& a, const Edge& b) {
  const double lead = a.value->mean - b.value->mean;
  return std::abs(lead) > 1e-12 * std::abs(b.value->mean) ? lead > 0 : a.promise > b.promise;
}

void PolicySearch::improve(Node& node, const Outlook& outlook, std::span<const Move> moves,
                           double effort) {
  if (enters(effort, node.unlisted)) {
    list_edges(node, outlook, moves);
  }
  const Arena::Scope scope(scratch_);
  const std::span<double> weights = scratch_.take<double>(node.edges.size());
  double total = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    total += weights[i] = weight(node, node.edges[i], effort);
  }
  const double share = effort / std::sqrt(std::max(total, 1.0));
  Edge* best = node.edges.data();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    Edge& edge = node.edges[i];
    if (weights[i] > 0 && (!stopped_ || !best->value)) {
      // A last move makes no node, so past the first few each is charged for here.
      stopped_ = (i >= first_edges && !budget_->spend()) || stopped_;
      edge.value = try_move(moves[edge.move], outlook, share * weights[i]);
    }
    if (edge.value && better(edge, *best)) {
      best = &edge;
    }
  }
  std::swap(node.edges.front(), *best);
  node.effort = effort;
  node.value.mean = node.edges.front().value->mean;
  const auto solved = [](const Edge& edge) { return edge.value && edge.value->solved; };
  node.value.solved = at_ceiling(node.value.mean) ||
                      (node.unlisted == 0 && std::ranges::all_of(node.edges, solved));
}

PolicySearch::Value PolicySearch::try_move(const Move& move, const Outlook& outlook,
                                           double effort) {
  RouteDraft& draft = setting_.draft;
  const std::size_t made = draft.route().size();
  const std::size_t first = draft.probes().size();
  const double saved = path_.saving(outlook, move);
  Survival survival;
  survival.risk(move, [&] { return path_.end_here(outlook, effort * move.risk); });
  draft.extend(move, path_.view(outlook), scratch_);
  Value value = branch(outlook, first, draft.probes().size(), effort * survival.chance());
  draft.rewind(made);
  value.mean = survival.mean(value.mean + saved);
  return value;
}

/// Takes the draft's probes from `probe` up to `end`, and goes on from there.
PolicySearch::Value PolicySearch::branch(const Outlook& outlook, std::size_t probe, std::size_t end,
                                         double effort) {
  if (probe == end) {
    return solve(outlook, effort);
  }
  const Probe next = setting_.draft.probes()[probe];
  const bool listable = branches_on(next, setting_.evaluator, setting_.listed);
  if (!listable && (!path_.unseen.empty() || real_branchings_ >= setting_.real_branchings)) {
    path_.unseen.push_back(next);
    const Value value = branch(outlook, probe + 1, end, effort);
    path_.unseen.pop_back();
    return value;
  }
  const Arena::Scope scope(scratch_);
  real_branchings_ += listable ? 0 : 1;
  const Value value =
      weigh_branches(setting_.evaluator.branches(outlook, next, scratch_), probe + 1, end, effort);
  real_branchings_ -= listable ? 0 : 1;
  return value;
}

PolicySearch::Value PolicySearch::weigh_branches(std::span<const Branch> branches,
                                                 std::size_t probe, std::size_t end,
                                                 double effort) {
  // A replay walks shared nodes as a tree, so it follows an unlikely path down one branch only.
  constexpr double unlikely = 1.0 / 256;
  if (path_.replay != nullptr && effort < unlikely && branches.size() > 1) {
    path_.replay->whole = false;
    double left =
        RandomStream(Key{branches.front().outlook.hash, path_.replay->rewards.size()}).uniform();
    const auto drawn =
        std::ranges::find_if(branches.first(branches.size() - 1),
                             [&](const Branch& one) { return (left -= one.chance) < 0; });
    return branch(drawn->outlook, probe, end, effort);
  }
  Value sum{.solved = true};
  for (const Branch& outcome : branches) {
    const Value value = branch(outcome.outlook, probe, end, effort * outcome.chance);
    sum = {sum.mean + outcome.chance * value.mean, sum.solved && value.solved};
  }
  return sum;
}

}  // namespace sonde
