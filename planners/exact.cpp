#include "sonde/planners/exact.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "sonde/planners/exact_solver.h"

namespace sonde {
namespace {

using Worth = ExactSolver::Worth;

/// One solution serves every trial of a case. The first to ask pays for it.
///
/// The mean over the best share of outcomes is highest for a policy that maximises the excess of
/// reward over some floor. The right floor lies between two such policies, a `broad` one that
/// counts at least that share and a `narrow` one that counts less. A coin between them counts it
/// exactly.
class Solution {
 public:
  explicit Solution(const Problem& problem)
      : solver_(problem), best_share_(problem.query.objective.best_share) {}

  /// The first call is at the start of a mission. `coin` is uniform, and fixed for a mission.
  Decision decide(const Situation& situation, double coin, Arena& arena) {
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
    const bool starting = situation.state.moves_left == moves_;
    return {.route = {situation.vehicle.moves(situation.state, arena)[choice.move].to},
            .expected = starting ? optimum_ : choice.worth.reward / choice.worth.share};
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
  double best_share_;
  bool solved_ = false;
  ExactSolver::Policy broad_;
  ExactSolver::Policy narrow_;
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
    const Arena::Scope scope(arena_);
    return solution_->decide(situation, *coin_, arena_);
  }

 private:
  std::shared_ptr<Solution> solution_;
  std::optional<double> coin_;
  Arena arena_;
};

PlannerFactory make(const Options& options, const Problem& problem) {
  constexpr std::uint32_t most_moves = 1000;  // The search recurses once a move.
  if (problem.prior->enumeration() == nullptr) {
    options.fail("states",
                 "the exact planner needs a model that lists its worlds, such as `table`");
  }
  if (problem.scenario->start.moves_left > most_moves ||
      !exactly_solvable(problem, static_cast<double>(options.integer("states")))) {
    options.fail("states",
                 fmt::format("the problem is too large for the exact planner, whose limits are {} "
                             "states, {} moves and no noise on real readings; use fewer moves or "
                             "another planner",
                             options.integer("states"), most_moves));
  }
  return [solution = std::make_shared<Solution>(problem)] {
    return std::make_unique<Exact>(solution);
  };
}

}  // namespace

PlannerKind exact_planner() {
  return {.name = "exact",
          .help = "the optimal policy, by dynamic programming; for small problems on a table",
          .options = {{.name = "states",
                       .type = OptionType::integer,
                       .help = "refuse a problem that may have more; each takes up to 200 bytes",
                       .fallback = 20'000'000,
                       .least = 1}},
          .make = make};
}

}  // namespace sonde
