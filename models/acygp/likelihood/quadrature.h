#pragma once

#include <array>

namespace sonde {

struct QuadraturePoint {
  double at = 0;
  double weight = 0;
};

using QuadratureRule = std::array<QuadraturePoint, 20>;

/// Gauss-Hermite: the mean of a function of a standard normal number.
[[nodiscard]] const QuadratureRule& normal_rule();

/// Gauss-Legendre: the integral of a function from `from` to `to`.
[[nodiscard]] QuadratureRule interval_rule(double from, double to);

}  // namespace sonde
