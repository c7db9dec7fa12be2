#include "sonde/planners/adaptive/stepwise.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/sim/mission/amended_situation.h"

namespace sonde {
namespace {

class Stepwise final : public Planner {
 public:
  explicit Stepwise(std::unique_ptr<Planner> greedy) : greedy_(std::move(greedy)) {}

  Decision decide(const Situation& situation, Key key) override {
    Query query = situation.query;
    if (query.objective.kind == Objective::Kind::probability && situation.state.moves_left > 1) {
      query.objective = {.kind = Objective::Kind::information};
    }
    return greedy_->decide(amended_situation(situation, query, situation.vehicle), key);
  }

 private:
  std::unique_ptr<Planner> greedy_;
};

}  // namespace

bool suits_stepwise(const Problem& problem, const Effort& effort) {
  const Vehicle& vehicle = *problem.scenario->vehicle;
  const VehicleState& start = problem.scenario->start;
  const Objective& objective = problem.query.objective;
  const bool moves_cost_alike = vehicle.steady() && &vehicle.unrationed() == &vehicle &&
                                vehicle.dearest().risk == 0 && !problem.risk &&
                                objective.minimise == Objective::Cost::moves;
  if (!moves_cost_alike || objective.best_share < 1 || problem.prior->enumeration() == nullptr) {
    return false;
  }
  Arena arena;
  const std::span<const Move> moves = vehicle.moves(start, arena);
  const auto reads_noisily_and_leads_on = [&](const Move& move) {
    const Arena::Scope scope(arena);
    return std::ranges::all_of(move.probes, [](const Probe& one) { return one.noise.sd > 0; }) &&
           std::ranges::equal(vehicle.moves(start.after(move), arena), moves, {}, &Move::to,
                              &Move::to);
  };
  // The clock alone sets no count, but it never covers this many.
  const double most_routes = std::min(static_cast<double>(effort.rollouts), 1e6);
  return std::pow(moves.size(), start.moves_left) > most_routes &&
         std::ranges::all_of(moves, reads_noisily_and_leads_on);
}

std::unique_ptr<Planner> make_stepwise(std::unique_ptr<Planner> greedy) {
  return std::make_unique<Stepwise>(std::move(greedy));
}

}  // namespace sonde
