#include "sonde/models/acygp/belief/latent_field.h"

#include <fmt/core.h>

#include <Eigen/QR>
#include <algorithm>
#include <stdexcept>

namespace sonde {

// A Cholesky factorisation that always pivots on the site with the most variance left.
LatentField factorise(std::span<const Point> sites, double mean, const RbfKernel& kernel,
                      double tolerance) {
  const auto count = static_cast<Eigen::Index>(sites.size());
  const Eigen::Index most_factors = LatentField::most_loadings / std::max<Eigen::Index>(count, 1);
  const double variance = kernel.sd * kernel.sd;
  Eigen::VectorXd left = Eigen::VectorXd::Constant(count, variance);
  Eigen::MatrixXd factors(count, 0);
  Eigen::Index rank = 0;
  for (Eigen::Index pivot = 0; rank < count && left.maxCoeff(&pivot) > tolerance * variance;
       ++rank) {
    if (rank == most_factors) {
      throw std::length_error(
          fmt::format("a field this rough at {} sites needs more than the limit of {} factors; "
                      "use fewer sites or a longer length",
                      count, most_factors));
    }
    if (rank == factors.cols()) {
      factors.conservativeResize(Eigen::NoChange, std::min({2 * rank + 16, count, most_factors}));
    }
    auto factor = factors.col(rank);
    for (Eigen::Index site = 0; site < count; ++site) {
      factor[site] = kernel(sites[site], sites[pivot]);
    }
    factor.noalias() -= factors.leftCols(rank) * factors.row(pivot).head(rank).transpose();
    factor /= std::sqrt(left[pivot]);
    // Tiny loadings add nothing, and would make products subnormal and slow.
    factor = (factor.array().abs() < 1e-12 * kernel.sd).select(0, factor);
    left -= factor.cwiseAbs2();
    left[pivot] = 0;
  }
  return {.mean = mean, .loadings = factors.leftCols(rank).transpose()};
}

Subspace subspace_of(const Eigen::MatrixXd& loadings) {
  const Eigen::Index rank = std::min(loadings.rows(), loadings.cols());
  const Eigen::HouseholderQR<Eigen::MatrixXd> qr(loadings);
  return {.basis = qr.householderQ() * Eigen::MatrixXd::Identity(loadings.rows(), rank),
          .coordinates = qr.matrixQR().topRows(rank).triangularView<Eigen::Upper>()};
}

Eigen::MatrixXf standard_normals(Eigen::Index rows, Eigen::Index columns, RandomStream& random) {
  Eigen::MatrixXf numbers(rows, columns);
  random.fill_normal({numbers.data(), static_cast<std::size_t>(numbers.size())});
  return numbers;
}

}  // namespace sonde
