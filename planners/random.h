#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

[[nodiscard]] PlannerKind random_planner();

}  // namespace sonde
