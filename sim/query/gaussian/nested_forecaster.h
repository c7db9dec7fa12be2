#pragma once

#include <memory>

#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// Forecasts any answer that is not wide, on a Gaussian belief: it draws outcomes of the readings,
/// and grades the answers of worlds drawn after each. It has showings only for real attributes.
[[nodiscard]] std::unique_ptr<Forecaster> make_nested_forecaster(Footing footing);

}  // namespace sonde
