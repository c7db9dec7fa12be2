#pragma once

#include <Eigen/Core>

namespace sonde {

/// Jointly normal values: value i is means[i] + loadings.col(i) · z, where z is standard normal.
struct LatentField {
  Eigen::VectorXd means;
  Eigen::MatrixXd loadings;  ///< A row a factor.
};

/// The directions of z that some loadings depend on: those loadings are basis * coordinates.
struct Subspace {
  Eigen::MatrixXd basis;  ///< Orthonormal columns.
  Eigen::MatrixXd coordinates;
};

[[nodiscard]] Subspace subspace_of(const Eigen::MatrixXd& loadings);

}  // namespace sonde
