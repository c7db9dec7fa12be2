#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// A user's own table of sites, and a vehicle that reads them.
[[nodiscard]] ScenarioKind survey_scenario();

}  // namespace sonde
