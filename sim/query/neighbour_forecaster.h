#pragma once

#include <memory>

#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// The thesis's estimators (section 3.4), which know a sensor only by what it shows in each drawn
/// world. Worlds are grouped by their binary readings, and within a group a world's posterior is
/// the others nearest to it in the real readings. That holds up for only a few readings.
///
/// They need an answer for each world, so a query about the whole world, or a wide answer of a
/// model that lists no worlds, gets the default forecaster.
[[nodiscard]] std::unique_ptr<Forecaster> make_neighbour_forecaster(Footing footing);

}  // namespace sonde
