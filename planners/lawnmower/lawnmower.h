#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

[[nodiscard]] PlannerKind lawnmower_planner();

}  // namespace sonde
