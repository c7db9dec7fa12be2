#include "sonde/sim/mission/route_risk.h"

#include <algorithm>

namespace sonde {

RouteRisk weigh_route(const Problem& problem, std::span<const RouteLeg> legs,
                      std::span<const Probe> probes, Key key) {
  RouteRisk found{.bounds = problem.scenario->motion_with != nullptr};
  const auto add_ending = [&](double chance, std::size_t read) {
    const RouteScore ending = score_route(*problem.prior, problem.query, probes.first(read), key);
    found.score.objective += chance * ending.objective;
    found.score.se += chance * ending.se;  // All endings meet the same worlds.
    return ending.objective;
  };
  constexpr double negligible = 1e-7;  // So rare an ending is scored as the next one.
  double lost = 0;
  double scored = 0;
  std::size_t read = 0;
  for (const RouteLeg& leg : legs) {
    // The legs of a vehicle that strays fail together, so only their sum is a bound.
    lost = found.bounds ? std::min(lost + leg.risk, 1.0) : lost + (1 - lost) * leg.risk;
    found.by.push_back(lost);
    if (lost - scored > negligible) {
      add_ending(lost - scored, read);
      scored = lost;
    }
    read = leg.probes;
  }
  found.if_safe = add_ending(1 - scored, read);
  return found;
}

}  // namespace sonde
