#pragma once

#include <memory>

#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// Forecasts on one bank. Exact readings split its worlds into groups, and noisy ones weight them.
/// That is exact for a list of all worlds, and suits any belief whose readings are binary.
[[nodiscard]] std::unique_ptr<Forecaster> make_cell_forecaster(Footing footing);

}  // namespace sonde
