#pragma once

#include <cstddef>
#include <vector>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// Ma's conjugate sample of an attribute's offsets from its mean: a random sum of the directions
/// that conjugate gradients take in at most so many `steps`. The belief must have a Precision A.
///
/// Its covariance C is not the belief's: only trace(A C) is right. Never use it for a bank.
[[nodiscard]] std::vector<double> conjugate_draw(const Belief& belief, Attribute attribute,
                                                 std::size_t steps, Key key);

}  // namespace sonde
