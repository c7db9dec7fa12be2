#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>

#include "sonde/core/random.h"

namespace sonde {

/// Standard normal numbers in an even number of rows, with each column's mean exactly 0 and its
/// variance exactly 1.
[[nodiscard]] Eigen::ArrayXXd balanced_normals(Eigen::Index rows, Eigen::Index columns,
                                               RandomStream& random);

/// Equally weighted points, a column each, for the mean of a function of standard normal numbers.
/// It is exact for cubics, and takes over where a product of Gauss-Hermite rules would be too
/// large.
[[nodiscard]] Eigen::ArrayXXd normal_cubature(Eigen::Index dimensions);

/// Of an Eigen vector, or a column.
template <class Vector>
[[nodiscard]] auto span_of(Vector&& vector) {
  return std::span(vector.data(), static_cast<std::size_t>(vector.size()));
}

}  // namespace sonde
