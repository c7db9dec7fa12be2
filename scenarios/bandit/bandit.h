#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// Arms that pay at every pull: the points of a grid, or the directions of a ball.
[[nodiscard]] ScenarioKind bandit_scenario();

}  // namespace sonde
