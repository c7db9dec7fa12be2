#include "sonde/models/acygp/belief/kernel_factors.h"

#include <algorithm>
#include <cmath>

namespace sonde {

// A Cholesky factorisation that always pivots on the point with the most variance left.
KernelFactors factorise(const Kernel& kernel, const Eigen::MatrixXd& inputs, double tolerance,
                        Eigen::Index most_factors) {
  const Eigen::Index count = inputs.rows();
  Eigen::VectorXd left = Eigen::VectorXd::Ones(count);
  Eigen::MatrixXd factors(count, 0);
  Eigen::Index rank = 0;
  for (Eigen::Index pivot = 0; rank < count && left.maxCoeff(&pivot) > tolerance; ++rank) {
    if (rank == most_factors) {
      return {factors.transpose(), left.cwiseMax(0)};
    }
    if (rank == factors.cols()) {
      factors.conservativeResize(Eigen::NoChange, std::min({2 * rank + 16, count, most_factors}));
    }
    auto factor = factors.col(rank);
    factor = kernel.correlations(inputs, inputs.row(pivot));
    factor.noalias() -= factors.leftCols(rank) * factors.row(pivot).head(rank).transpose();
    factor /= std::sqrt(left[pivot]);
    // Tiny loadings add nothing, and would make products subnormal and slow.
    factor = (factor.array().abs() < 1e-12).select(0, factor);
    left -= factor.cwiseAbs2();
    left[pivot] = 0;
  }
  return {.loadings = factors.leftCols(rank).transpose()};
}

Eigen::MatrixXf standard_normals(Eigen::Index rows, Eigen::Index columns, RandomStream& random) {
  Eigen::MatrixXf numbers(rows, columns);
  random.fill_normal({numbers.data(), static_cast<std::size_t>(numbers.size())});
  return numbers;
}

}  // namespace sonde
