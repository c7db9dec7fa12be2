#pragma once

#include <vector>

#include "sonde/sim/mission/planner.h"

namespace sonde {

/// One planner for a whole Operation, from one for each of its problems, by phase and then vehicle.
/// Each decision gets a new planner, since much may have changed that the last did not foresee.
[[nodiscard]] PlannerFactory crew_of(std::vector<PlannerFactory> roles);

}  // namespace sonde
