#pragma once

#include <Eigen/Core>
#include <span>

#include "sonde/core/geometry.h"
#include "sonde/core/random.h"
#include "sonde/models/acygp/belief/rbf_kernel.h"

namespace sonde {

/// A Gaussian process at a fixed set of sites: f(site) = mean + loadings.col(site) · z, where z is
/// standard normal. A smooth field needs far fewer factors in z than it has sites.
struct LatentField {
  static constexpr Eigen::Index most_loadings = 25'000'000;

  double mean = 0;
  Eigen::MatrixXd loadings;  ///< A row a factor, a column a site.
};

/// Adds factors until no site lacks more than `tolerance` of its variance.
/// Throws std::length_error if that takes more than LatentField::most_loadings.
[[nodiscard]] LatentField factorise(std::span<const Point> sites, double mean,
                                    const RbfKernel& kernel, double tolerance);

/// The directions of z that some loadings depend on: those loadings are basis * coordinates.
struct Subspace {
  Eigen::MatrixXd basis;  ///< Orthonormal columns.
  Eigen::MatrixXd coordinates;
};

[[nodiscard]] Subspace subspace_of(const Eigen::MatrixXd& loadings);

[[nodiscard]] Eigen::MatrixXf standard_normals(Eigen::Index rows, Eigen::Index columns,
                                               RandomStream& random);

}  // namespace sonde
