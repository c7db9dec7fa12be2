#pragma once

#include <cstddef>

#include "sonde/sim/mission/gauge.h"

namespace sonde {

/// `cumulative_regret`: what the first attribute is truly worth at the best arm, less its worth at
/// the arm read, summed over the readings. If `aimed`, any unit vector over the sites is an arm.
[[nodiscard]] Gauges regret_gauges(std::size_t sites, bool aimed);

}  // namespace sonde
