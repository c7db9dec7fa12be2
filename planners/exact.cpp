#include "sonde/planners/exact.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <limits>
#include <mutex>
#include <utility>

#include "sonde/planners/exact_solver.h"

namespace sonde {
namespace {

using Worth = ExactSolver::Worth;

/// The states that all living solutions may need. Those of a study's cases live together.
using StateTally = std::shared_ptr<std::atomic<double>>;

/// One solution serves every trial of a case. The first to ask for it works it out.
///
/// The mean over the best share of outcomes is highest for a policy that maximises the excess of
/// reward over some floor. The right floor lies between two such policies, a `broad` one that
/// counts at least that share and a `narrow` one that counts less. A coin between them counts it
/// exactly.
class Solution {
 public:
  Solution(const Problem& problem, double states, StateTally tally)
      : solver_(problem),
        best_share_(problem.query.objective.best_share),
        states_(states),
        tally_(std::move(tally)) {
    *tally_ += states_;
  }
  Solution(const Solution&) = delete;
  Solution& operator=(const Solution&) = delete;
  ~Solution() { *tally_ -= states_; }

  /// The first call is at the start of a mission. `coin` is uniform, and fixed for a mission.
  Decision decide(const Situation& situation, double coin) {
    const std::scoped_lock lock(mutex_);
    if (!solved_) {
      solve(situation);
    }
    Choice choice = choose(situation, coin < broad_chance_ ? broad_ : narrow_);
    if (choice.worth.share == 0) {
      choice = choose(situation, broad_);
    }
    if (choice.worth.share == 0) {
      return {};
    }
    const Arena::Scope scope(arena_);
    const bool starting = situation.state.moves_left == moves_;
    return {.route = {situation.vehicle.moves(situation.state, arena_)[choice.move].to},
            .expected = starting ? optimum_ : choice.worth.reward / choice.worth.share};
  }

  /// The optimal value that a decision gives up; none if a fixed route goes where the risk bound
  /// would not let it. The first call is at the start of a mission.
  double regret(const Situation& situation, const Decision& decision) {
    const std::scoped_lock lock(mutex_);
    const Arena::Scope scope(arena_);
    const std::span<const Move> moves = situation.vehicle.moves(situation.state, arena_);
    const auto move = decision.route.empty()
                          ? moves.begin()
                          : std::ranges::find(moves, decision.route.front(), &Move::to);
    if (!solved_) {
      solve(situation);
    }
    if (move == moves.end()) {
      return 0;
    }
    ExactSolver::Policy& policy = tie_ ? *tie_ : broad_;
    const std::vector<Worth> worths = solver_.move_worths(situation, policy);
    const auto gain = [&](const Worth& worth) { return policy.gain(worth); };
    const Worth taken = decision.route.empty() ? solver_.stop_worth(situation, policy)
                                               : worths[move - moves.begin()];
    return (gain(std::ranges::max(worths, {}, gain)) - gain(taken)) / best_share_;
  }

 private:
  struct Choice {
    std::size_t move = 0;
    Worth worth;
  };

  /// Of moves that differ only by rounding, the first.
  Choice choose(const Situation& situation, ExactSolver::Policy& policy) {
    const std::vector<Worth> worths = solver_.move_worths(situation, policy);
    std::size_t best = 0;
    for (std::size_t move = 1; move < worths.size(); ++move) {
      const double lead = policy.gain(worths[move]) - policy.gain(worths[best]);
      best = lead > 1e-12 * std::abs(worths[best].reward) ? move : best;
    }
    return {best, worths[best]};
  }

  // The optimum is convex and piecewise linear in the floor, so each try at the floor where the two
  // policies tie either improves on one of them or ends the search.
  void solve(const Situation& start) {
    broad_ = {};
    narrow_ = {.floor = std::numeric_limits<double>::max()};
    Worth broad = choose(start, broad_).worth;
    Worth narrow;
    while (broad.share - best_share_ > 1e-12) {
      ExactSolver::Policy policy{.floor =
                                     (broad.reward - narrow.reward) / (broad.share - narrow.share)};
      const Worth worth = choose(start, policy).worth;
      if (policy.gain(worth) - policy.gain(broad) <= 1e-12 * std::abs(broad.reward)) {
        tie_ = std::move(policy);
        break;
      }
      const bool enough = worth.share >= best_share_ - 1e-12;
      (enough ? broad : narrow) = worth;
      (enough ? broad_ : narrow_) = std::move(policy);
    }
    broad_chance_ =
        best_share_ == 1 ? 1 : (best_share_ - narrow.share) / (broad.share - narrow.share);
    optimum_ = std::lerp(narrow.reward, broad.reward, broad_chance_) / best_share_;
    moves_ = start.state.moves_left;
    solved_ = true;
  }

  std::mutex mutex_;
  ExactSolver solver_;
  Arena arena_;
  double best_share_;
  double states_;
  StateTally tally_;
  bool solved_ = false;
  ExactSolver::Policy broad_;
  ExactSolver::Policy narrow_;
  std::optional<ExactSolver::Policy> tie_;  ///< At the right floor, if `broad_` is not.
  double broad_chance_ = 1;
  double optimum_ = 0;
  std::uint32_t moves_ = 0;
};

class Exact final : public Planner {
 public:
  explicit Exact(std::shared_ptr<Solution> solution) : solution_(std::move(solution)) {}

  Decision decide(const Situation& situation, Key key) override {
    if (!coin_) {
      coin_ = RandomStream(key).uniform();
    }
    return solution_->decide(situation, *coin_);
  }

 private:
  std::shared_ptr<Solution> solution_;
  std::optional<double> coin_;
};

PlannerSetup make(const Options& options, const Problem& problem, const StateTally& tally) {
  constexpr std::uint32_t most_moves = 1000;  // The search recurses once a move.
  if (!problem.plain) {
    options.fail(
        "states",
        "the exact planner needs one vehicle and one query, and readings that all come at once");
  }
  if (problem.prior->enumeration() == nullptr) {
    options.fail("states",
                 "the exact planner needs a model that lists its worlds, such as `table`");
  }
  const auto limit = static_cast<double>(options.integer("states"));
  const double states = problem.scenario->start.moves_left > most_moves
                            ? std::numeric_limits<double>::infinity()
                            : std::ceil(count_states(problem, limit));
  if (states > limit) {
    options.fail("states",
                 fmt::format("the problem is too large for the exact planner, whose limits are {} "
                             "states, {} moves and no noise on real readings; use fewer moves or "
                             "another planner",
                             options.integer("states"), most_moves));
  }
  if (*tally + states > limit) {
    options.fail("states",
                 fmt::format("the cases together are too large for the exact planner, whose limit "
                             "is {} states; raise 'states', or sweep fewer values",
                             options.integer("states")));
  }
  const auto solution = std::make_shared<Solution>(problem, states, tally);
  return {[solution] { return std::make_unique<Exact>(solution); },
          {{.name = "regret", .measure = std::bind_front(&Solution::regret, solution)}}};
}

}  // namespace

PlannerKind exact_planner() {
  return {.name = "exact",
          .help = "the optimal policy, by dynamic programming; for small problems on a table",
          .options = {{.name = "states",
                       .type = OptionType::integer,
                       .help = "refuse a study whose cases may have more states than this in all; "
                               "each takes up to 200 bytes",
                       .fallback = 20'000'000,
                       .least = 1}},
          .make = [tally = std::make_shared<std::atomic<double>>()](const Options& options,
                                                                    const Problem& problem) {
            return make(options, problem, tally);
          }};
}

}  // namespace sonde
