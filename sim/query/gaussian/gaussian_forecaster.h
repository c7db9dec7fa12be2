#pragma once

#include <memory>

#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// The forecaster that best suits the query, for a belief that has a Gaussian.
[[nodiscard]] std::unique_ptr<Forecaster> make_gaussian_forecaster(Footing footing);

}  // namespace sonde
