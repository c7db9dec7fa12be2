#pragma once

// Each list here has a value for each site, attribute after attribute.

#include <span>
#include <vector>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// The law of each value on its own. For a category they are the index of the likeliest label, and
/// the chance of any other.
struct Marginals {
  std::vector<float> means;
  std::vector<float> sds;  ///< NaN for a binary attribute.
};

/// Exact if the belief lists few enough worlds, and for a Gaussian's attributes. The rest is taken
/// on 1,024 worlds, or on fewer for over 16,384 values.
[[nodiscard]] Marginals marginals_of(const Belief& belief, Key key);

/// A bank's first world, with NaN at the `gaps`.
[[nodiscard]] std::vector<float> first_world(const Bank& bank, const Domain& domain,
                                             std::span<const Probe> gaps);

}  // namespace sonde
