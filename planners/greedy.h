#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

[[nodiscard]] PlannerKind greedy_planner();

}  // namespace sonde
