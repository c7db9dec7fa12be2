#pragma once

#include <span>
#include <vector>

#include "sonde/sim/mission/problem.h"
#include "sonde/sim/query/route_score.h"

namespace sonde {

struct RouteLeg {
  Place from{};
  Place to{};
  double risk = 0;         ///< Move::risk.
  std::size_t probes = 0;  ///< How many of the route's probes are read by its end.
};

/// What a fixed route earns and risks.
struct RouteRisk {
  RouteScore score;        ///< A mission that is lost keeps its score so far.
  double if_safe = 0;      ///< The objective if the vehicle survives.
  std::vector<double> by;  ///< The chance that it is lost by the end of each leg.
  bool bounds = false;     ///< Whether the chances are upper bounds.

  [[nodiscard]] double risk() const { return by.empty() ? 0 : by.back(); }
};

[[nodiscard]] RouteRisk weigh_route(const Problem& problem, std::span<const RouteLeg> legs,
                                    std::span<const Probe> probes, Key key);

}  // namespace sonde
