#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// Every scenario, model and planner that comes with Sonde. Add your own to the result.
[[nodiscard]] Registry built_in_registry();

}  // namespace sonde
