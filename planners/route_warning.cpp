#include "sonde/planners/route_warning.h"

#include <fmt/core.h>

#include <algorithm>

#include "sonde/sim/query/evaluator.h"

namespace sonde {
namespace {

/// RouteRisk::reward, on few enough worlds that a study still loads quickly.
double rough_reward(const Problem& problem, std::span<const RouteLeg> legs,
                    std::span<const Probe> probes) {
  const bool listed = problem.prior->enumeration() != nullptr;
  Evaluator evaluator(*problem.prior, over_all_outcomes(problem.query), {},
                      {.worlds = listed ? Sampling::all : 4096}, {});
  double reward = 0;
  for (const RouteEnding& ending : endings_of(*problem.scenario, legs)) {
    reward += ending.chance * evaluator.score(Outlook::now, probes.first(ending.probes));
  }
  return reward;
}

}  // namespace

std::string route_warning(const Problem& problem, std::span<const RouteLeg> legs,
                          std::span<const Probe> probes) {
  legs = legs.first(std::min<std::size_t>(legs.size(), problem.scenario->start.moves_left));
  if (!problem.risk || legs.empty() || problem.scenario->vehicle->dearest().risk == 0) {
    return {};
  }
  const RiskBound& bound = problem.risk->bound;
  const double chance = chances_lost(*problem.scenario, legs).back();
  const double reward = bound.constant() ? 0 : rough_reward(problem, legs, probes);
  if (is_allowed(chance, bound(reward))) {
    return {};
  }
  return fmt::format(
      "its chance of failure, up to {:.3g}, exceeds the bound of {:.3g}{}. A fixed route is flown "
      "as given, so that it can be judged.",
      chance, bound(reward),
      bound.constant() ? "" : fmt::format(" at its expected reward of {:.3g}", reward));
}

}  // namespace sonde
