#pragma once

#include <Eigen/Core>

#include "sonde/core/random.h"
#include "sonde/models/acygp/kernel.h"

namespace sonde {

/// A Gaussian process at fixed points: f(point) = loadings.col(point) · z, where z is standard
/// normal. A smooth field needs far fewer factors in z than it has points.
struct KernelFactors {
  static constexpr Eigen::Index most_loadings = 25'000'000;

  Eigen::MatrixXd loadings;  ///< A row a factor, a column a point.
  /// The variance that each point lacks, if the factors ran out. Otherwise empty.
  Eigen::VectorXd left_out;
};

/// Adds factors until no row of `inputs` lacks more than `tolerance` of its variance of 1.
[[nodiscard]] KernelFactors factorise(const Kernel& kernel, const Eigen::MatrixXd& inputs,
                                      double tolerance, Eigen::Index most_factors);

[[nodiscard]] Eigen::MatrixXf standard_normals(Eigen::Index rows, Eigen::Index columns,
                                               RandomStream& random);

}  // namespace sonde
