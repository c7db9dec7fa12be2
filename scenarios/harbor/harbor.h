#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// A vehicle at a fixed depth among ledges, with a growing error in its position (thesis 4.12).
[[nodiscard]] ScenarioKind harbor_scenario();

}  // namespace sonde
