#include "sonde/campaign/aimed_sensor.h"

#include "sonde/sim/mission/budget.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"

namespace sonde {
namespace {

/// The Scorer works these scores out from the probes, and would take a sum for its site.
bool scored_from_probes(const Query& query, const Belief& prior) {
  return has_closed_form(query, prior)
             ? query.objective.kind != Objective::Kind::value
             : query.spread == Spread::wide && prior.enumeration() == nullptr;
}

bool aims_first_move(Planner& planner, const Problem& problem) {
  const Hurry at_once(Hurry::Clock::now());
  const Situation start{.belief = *problem.prior,
                        .query = problem.query,
                        .vehicle = *problem.scenario->vehicle,
                        .state = problem.scenario->start};
  Arena arena;
  return !start.vehicle.moves(start.state, arena).empty() &&
         !planner.decide(start, Key{}).aim.empty();
}

}  // namespace

void check_aim_is_scored(const PlannerFactory& planner, const Problem& problem,
                         const Options& options) {
  if (problem.scenario->aimable_sites > 0 && scored_from_probes(problem.query, *problem.prior) &&
      aims_first_move(*planner(), problem)) {
    options.fail("kind",
                 "this planner aims the sensor, and this query cannot be scored from aimed "
                 "readings; ask for a value, or about a summary such as max");
  }
}

}  // namespace sonde
