#pragma once

#include <span>
#include <vector>

#include "sonde/sim/query/route_score.h"

namespace sonde {

/// A start of a route, and what has been found of it.
struct RouteStart {
  std::size_t probes = 0;
  double effort = 1;           ///< As a share of the usual.
  std::vector<double> scores;  ///< Its forecasts, if it is not flown.
  RouteScore found;
};

[[nodiscard]] double standard_error(std::span<const double> values);

/// Flies a route in drawn worlds, conditions `belief` on what each shows, and scores that. It goes
/// on until the mean is well known at each of `starts`, which come shortest first, or more would
/// take too long. `belief` already has `before`.
void fly_route(const Belief& belief, const Query& query, std::span<const Reading> before,
               std::span<const Probe> probes, std::span<RouteStart* const> starts, Key key);

}  // namespace sonde
