#pragma once

#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// Sites at the centres of the cells that `grid` and `spacing` give, and a vehicle that reads them
/// with `sensor`. Travel is free unless there is a `range`. Throws InputError.
[[nodiscard]] Scenario site_grid(const Options& options);

}  // namespace sonde
