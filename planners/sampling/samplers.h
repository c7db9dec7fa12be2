#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

// Each acts greedily in one world: an exact draw, a conjugate draw, or the posterior mean.

[[nodiscard]] PlannerKind thompson_planner();
[[nodiscard]] PlannerKind conjugate_planner();
[[nodiscard]] PlannerKind exploit_planner();

}  // namespace sonde
