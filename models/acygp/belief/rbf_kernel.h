#pragma once

#include <cmath>

#include "sonde/core/geometry.h"

namespace sonde {

/// The covariance sd² exp(-d² / 2 length²) of two points a distance d apart.
struct RbfKernel {
  double sd = 1;
  double length = 1;

  [[nodiscard]] double operator()(Point a, Point b) const {
    const double dx = (a.x - b.x) / length;
    const double dy = (a.y - b.y) / length;
    return sd * sd * std::exp(-(dx * dx + dy * dy) / 2);
  }
};

}  // namespace sonde
