#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// Dives at candidate seep sites, where sonar has shown signs of seepage (thesis sections 1.3 and
/// 3.5.1).
[[nodiscard]] ScenarioKind seep_field_scenario();

}  // namespace sonde
