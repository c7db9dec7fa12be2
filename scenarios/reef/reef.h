#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// A camera flown over coral, in currents that may set it on the reef (thesis 1.6).
[[nodiscard]] ScenarioKind reef_scenario();

}  // namespace sonde
