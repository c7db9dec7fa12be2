#pragma once

#include <cmath>
#include <numbers>

namespace sonde {

/// The chance that a standard normal number is below `z`.
[[nodiscard]] inline double chance_below(double z) {
  return std::erfc(-z / std::numbers::sqrt2) / 2;
}

}  // namespace sonde
