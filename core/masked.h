#pragma once

#include <span>

#include "sonde/core/bits.h"

namespace sonde {

// Arithmetic on numbers that flags choose among, on vector instructions.

/// The sum of the values whose flag is set.
[[nodiscard]] float masked_sum(std::span<const float> values, Bits flags);

[[nodiscard]] float dot_product(std::span<const float> a, std::span<const float> b);

/// Multiplies each value by `if_set` or `if_clear`, as its flag says.
void masked_scale(std::span<const float> values, Bits flags, float if_set, float if_clear,
                  std::span<float> out);

}  // namespace sonde
