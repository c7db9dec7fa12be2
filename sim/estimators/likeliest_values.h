#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sonde {

/// The chance of the `top` likeliest values, from independent draws of numbers below `range`.
/// The share of the commonest would err high, so no draw is tested against values that it chose.
[[nodiscard]] double chance_of_likeliest_values(std::span<const std::uint32_t> draws,
                                                std::size_t range, std::size_t top);

}  // namespace sonde
