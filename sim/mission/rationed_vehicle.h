#pragma once

#include <span>

#include "sonde/core/options.h"
#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// `time`, `energy`, `distance`, `return` and `base`.
[[nodiscard]] std::span<const Option> ration_options();

/// Leaves the scenario's vehicle only the moves that keep within those settings, so that no planner
/// can break them. Throws InputError if they leave no first move.
void ration(Scenario& scenario, const Options& options);

}  // namespace sonde
