#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// An anytime search over policies, which values "look here, then decide".
[[nodiscard]] PlannerKind adaptive_planner();

}  // namespace sonde
