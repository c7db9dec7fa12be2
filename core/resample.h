#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/core/random.h"

namespace sonde {

/// Draws `count` indices in random order, each in proportion to its weight. `cumulative` holds the
/// running sums of the weights. The draws are evenly spaced through the total (systematic
/// resampling), so they match the weights more closely than independent ones would.
[[nodiscard]] std::vector<std::uint32_t> resample(std::span<const double> cumulative,
                                                  std::size_t count, RandomStream& random);

}  // namespace sonde
