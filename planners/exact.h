#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

[[nodiscard]] PlannerKind exact_planner();

}  // namespace sonde
