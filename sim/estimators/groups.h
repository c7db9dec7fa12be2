#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sonde {

using Indices = std::vector<std::uint32_t>;

/// 0 to `count` - 1.
[[nodiscard]] Indices first_indices(std::size_t count);

/// Sorts some indices of `codes` into one group for each code that they have, keeping their order.
/// Memory grows with the largest code.
[[nodiscard]] std::vector<Indices> group_by(std::span<const std::uint32_t> codes,
                                            std::span<const std::uint32_t> some);

}  // namespace sonde
