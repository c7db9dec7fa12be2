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
  double reward = 0;       ///< The plain mean score, at which a bound is read.
  std::vector<double> by;  ///< The chance that it is lost by the end of each leg.
  bool bounds = false;     ///< Whether the chances are upper bounds.

  [[nodiscard]] double risk() const { return by.empty() ? 0 : by.back(); }
};

/// RouteRisk::by, which needs no scores.
[[nodiscard]] std::vector<double> chances_lost(const Scenario& scenario,
                                               std::span<const RouteLeg> legs);

struct RouteEnding {
  double chance = 0;
  std::size_t probes = 0;  ///< How many of the route's probes were read.
};

/// Each loss that is likely enough to matter to a mean score, and then the safe arrival.
[[nodiscard]] std::vector<RouteEnding> endings_of(const Scenario& scenario,
                                                  std::span<const RouteLeg> legs);

/// Whether a bound allows this chance of a loss, to within rounding.
[[nodiscard]] inline bool is_allowed(double chance, double allowed) {
  return chance <= allowed * (1 + 1e-12);
}

/// Under `best_share`, the objective of a route with any risk is a lower bound. Each score is the
/// mean of `repeats` independent ones.
[[nodiscard]] RouteRisk weigh_route(const Problem& problem, std::span<const RouteLeg> legs,
                                    std::span<const Probe> probes, Key key,
                                    std::size_t repeats = 1);

}  // namespace sonde
