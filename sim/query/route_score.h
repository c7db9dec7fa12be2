#pragma once

#include <span>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

struct RouteScore {
  double objective = 0;
  double se = 0;  ///< From the spread of independent estimates; 0 if they agree.
};

/// What the probes of a fixed route are worth, far more precisely than a planner needs to know.
/// No exact probe is among them twice.
[[nodiscard]] RouteScore score_route(const Belief& prior, const Query& query,
                                     std::span<const Probe> probes, Key key);

/// The same for the first so many probes, for each of `counts`, which never fall, on the same
/// worlds. `belief` already has the mission's `readings`, which no exact probe repeats. Information
/// counts from `belief`. If the scores are for a mean, their `weights` in it spare effort on the
/// slight ones.
[[nodiscard]] std::vector<RouteScore> score_route_so_far(const Belief& belief, const Query& query,
                                                         std::span<const Reading> readings,
                                                         std::span<const Probe> probes,
                                                         std::span<const std::size_t> counts,
                                                         Key key,
                                                         std::span<const double> weights = {});

}  // namespace sonde
