#pragma once

#include <Eigen/Core>

#include "sonde/models/acygp/belief/described/loadings.h"

namespace sonde {

/// Past this many points, a field is held by the axes of its grid if it can be, and worlds are
/// drawn a block at a time.
inline constexpr Eigen::Index many_points = 5000;

/// The same for a normal field on a grid.
inline constexpr Eigen::Index many_normal_points = 900;

/// Jointly normal values: value i is means[i] + loadings.column(i) · z, where z is standard normal.
struct LatentField {
  Eigen::VectorXd means;
  Loadings loadings;
};

/// The directions of z that some loadings depend on: those loadings are basis * coordinates.
struct Subspace {
  Eigen::MatrixXd basis;  ///< Orthonormal columns.
  Eigen::MatrixXd coordinates;
};

[[nodiscard]] Subspace subspace_of(const Eigen::MatrixXd& loadings);

}  // namespace sonde
