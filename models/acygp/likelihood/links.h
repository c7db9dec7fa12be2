#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>

#include "sonde/core/normal.h"
#include "sonde/core/random.h"

namespace sonde {

/// Beyond this size of latent value, a fraction is none or all.
inline constexpr double fraction_edge = std::numbers::pi;

/// The share of the whole that a fraction has, for a latent value with its scatter.
[[nodiscard]] inline double share_at(double latent) {
  return (1 + std::sin(std::clamp(latent, -fraction_edge, fraction_edge) / 2)) / 2;
}

/// The mean of a positive or a count. It stays within what a float can hold.
[[nodiscard]] inline double rate_at(double latent) {
  return std::exp(std::clamp(latent, -80.0, 80.0));
}

[[nodiscard]] inline double log_normal_density(double deviation, double sd) {
  const double z = deviation / sd;
  return -z * z / 2 - std::log(sd * std::numbers::sqrt2 / std::numbers::inv_sqrtpi);
}

/// Unlike std::lgamma, it writes to no global.
[[nodiscard]] inline double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

/// An index, with these chances.
[[nodiscard]] inline std::size_t pick_one(std::span<const double> chances, RandomStream& random) {
  double left = random.uniform() - chances[0];
  std::size_t at = 0;
  while (left >= 0 && at + 1 < chances.size()) {
    left -= chances[++at];
  }
  return at;
}

}  // namespace sonde
