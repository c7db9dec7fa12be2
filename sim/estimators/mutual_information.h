#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sonde/sim/estimators/points.h"

namespace sonde {

// Mutual information in nats, from paired draws and each one's `k` nearest others (thesis section
// 2.6.3). Each coordinate is divided by its standard deviation, so units do not matter.
//
// Coordinates may be discrete, or have atoms. No noise is added to break ties: wherever `k` enters
// the formula, the number of draws that are really inside the neighbourhood takes its place.
// The result is never below 0, nor above the entropy of either variable's observed frequencies.
// Both throw std::invalid_argument if the sizes differ, `k` is 0 or a coordinate is not finite.

/// The first estimator of Kraskov, Stögbauer and Grassberger (KSG).
[[nodiscard]] double ksg_information(Points x, Points y, std::size_t k = 3);

/// Ross's estimator, for labels with no order. Draws whose label is unique are left out.
[[nodiscard]] double ross_information(std::span<const std::uint32_t> labels, Points y,
                                      std::size_t k = 3);

}  // namespace sonde
