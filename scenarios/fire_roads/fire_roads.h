#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// The scenario `fire-roads`: an aircraft flies between junctions and sees which roads a wildfire
/// has blocked.
[[nodiscard]] ScenarioKind fire_roads_scenario();

}  // namespace sonde
