#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// Silver and Veness, "Monte-Carlo Planning in Large POMDPs" (2010): upper-confidence search over
/// histories of moves and readings, with random rollouts.
[[nodiscard]] PlannerKind pomcp_planner();

}  // namespace sonde
