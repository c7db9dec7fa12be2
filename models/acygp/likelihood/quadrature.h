#pragma once

#include <array>
#include <span>

namespace sonde {

struct QuadraturePoint {
  double at = 0;
  double weight = 0;
};

using IntervalRule = std::array<QuadraturePoint, 20>;

/// Gauss-Hermite: the mean of a function of a standard normal number.
[[nodiscard]] std::span<const QuadraturePoint> normal_rule();

/// Gauss-Legendre: the integral of a function from `from` to `to`.
[[nodiscard]] IntervalRule interval_rule(double from, double to);

}  // namespace sonde
