#pragma once

#include <optional>
#include <span>

#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// The information about a closed form, from its parts' moments before and after the readings.
/// Empty unless that is the quicker way, with many readings and few parts, and a safe one, with no
/// part close to certain.
[[nodiscard]] std::optional<double> information_by_moments(const Query& query, const Belief& before,
                                                           const Belief& after,
                                                           std::span<const Reading> readings);

}  // namespace sonde
