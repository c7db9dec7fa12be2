#pragma once

#include <numbers>

namespace sonde {

/// Numbers are resolved no finer than a normal law whose standard deviation is this share of
/// theirs before the readings. So an exact reading of an answer gives ln 1000 nats, not infinity.
inline constexpr double finest_spread = 1e-3;

/// The entropy and the mean density of the standard normal law.
inline constexpr double normal_entropy = 1.4189385332046727;
inline constexpr double normal_density = std::numbers::inv_sqrtpi / 2;

}  // namespace sonde
