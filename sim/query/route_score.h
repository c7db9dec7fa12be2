#pragma once

#include <span>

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

}  // namespace sonde
