#pragma once

#include <span>

#include "sonde/sim/query/route_score.h"

namespace sonde {

/// For estimates of scores that never fall. Where they do by no more than their errors explain, it
/// gives those scores their weighted mean (pooling adjacent violators). Errors are left as they
/// are.
void level_chance_falls(std::span<RouteScore> curve);

}  // namespace sonde
