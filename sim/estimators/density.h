#pragma once

#include <cstddef>
#include <span>

#include "sonde/sim/estimators/point_index.h"

namespace sonde {

// Estimates for a law that has a density, from independent draws. Logarithms are natural.

/// Estimates come from neighbours, or gaps, that are no nearer than this. It keeps ties finite.
struct Finest {
  double distance = 0;
};

/// The entropy, from the gaps between two or more sorted numbers. Each gap is averaged with the two
/// on either side, so this has less variance than entropy_by_neighbours(), and less bias in tails.
[[nodiscard]] double entropy_by_spacings(std::span<const float> sorted, Finest finest = {});

/// The Kozachenko-Leonenko entropy (thesis equation 2.20), from each point's distance to its `k`th
/// nearest other point. There are more than `k` points.
[[nodiscard]] double entropy_by_neighbours(Points points, std::size_t k = 3, Finest finest = {});

/// The mean of the density at a draw (thesis equation 2.16, leaving each point out of its own
/// estimate). There are more than `k` points, and `k` is at least 2.
[[nodiscard]] double mean_density(Points points, std::size_t k = 5, Finest finest = {});

/// Minus the mean log density of one law at `points`, which were drawn from another.
/// `law` holds `draws` of the first, at least `k`.
[[nodiscard]] double cross_entropy(Points points, const PointIndex& law, std::size_t draws,
                                   std::size_t k, Finest finest = {});

}  // namespace sonde
