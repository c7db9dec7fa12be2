#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "sonde/core/error.h"
#include "sonde/core/geometry.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

/// The most moves that a range may allow, summed over all places.
inline constexpr std::size_t most_moves_in_range = 5'000'000;

/// Every ordered pair of places at most `range` apart, allowing for rounding in their positions.
/// Throws InputError at `where` as soon as there are more than `most_moves_in_range`.
[[nodiscard]] std::vector<std::pair<Place, Place>> moves_in_range(std::span<const Point> positions,
                                                                  double range,
                                                                  const Location& where);

}  // namespace sonde
