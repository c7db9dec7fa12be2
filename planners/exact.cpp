#include "sonde/planners/exact.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "sonde/planners/exact_solver.h"

namespace sonde {
namespace {

/// One solution serves every trial of a case. The first to ask pays for it.
struct SharedSolver {
  explicit SharedSolver(const Problem& problem) : solver(problem) {}

  std::mutex mutex;
  ExactSolver solver;
};

class Exact final : public Planner {
 public:
  explicit Exact(std::shared_ptr<SharedSolver> shared) : shared_(std::move(shared)) {}

  Decision decide(const Situation& situation, Key /*key*/) override {
    std::unique_lock lock(shared_->mutex);
    const std::vector<double> values = shared_->solver.move_values(situation);
    lock.unlock();

    // Of moves that differ only by rounding, take the first.
    const double best = std::ranges::max(values);
    const double tie = 1e-10 * std::max(1.0, std::abs(best));
    const auto chosen = std::ranges::find_if(values, [&](double v) { return v >= best - tie; });
    const Arena::Scope scope(arena_);
    const std::span<const Move> moves = situation.vehicle.moves(situation.state, arena_);
    return {.route = {moves[chosen - values.begin()].to}, .expected = best};
  }

 private:
  std::shared_ptr<SharedSolver> shared_;
  Arena arena_;
};

PlannerFactory make(const Options& options, const Problem& problem) {
  constexpr std::uint32_t most_moves = 1000;  // The search recurses once a move.
  if (problem.prior->enumeration() == nullptr) {
    options.fail("states",
                 "the exact planner needs a model that lists its worlds, such as `table`");
  }
  auto shared = std::make_shared<SharedSolver>(problem);
  if (problem.scenario->start.moves_left > most_moves ||
      !shared->solver.fits(static_cast<double>(options.integer("states")))) {
    options.fail("states",
                 fmt::format("the problem is too large for the exact planner, whose limits are {} "
                             "states and {} moves; use fewer moves or another planner",
                             options.integer("states"), most_moves));
  }
  return [shared] { return std::make_unique<Exact>(shared); };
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
