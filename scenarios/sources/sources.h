#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// A sensor that trades coverage for fidelity looks for a few sources on a line, grid or raster.
[[nodiscard]] ScenarioKind sources_scenario();

}  // namespace sonde
