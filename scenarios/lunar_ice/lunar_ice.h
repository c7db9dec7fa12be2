#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// A solar rover that drills for ice among the shadows of the Moon's south pole.
[[nodiscard]] ScenarioKind lunar_ice_scenario();

}  // namespace sonde
