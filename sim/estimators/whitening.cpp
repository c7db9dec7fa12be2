#include "sonde/sim/estimators/whitening.h"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "sonde/sim/estimators/resolution.h"

namespace sonde {

Whitening::Whitening(Axes axes) : axes_(axes.size()) {
  const auto centred = [&](Eigen::Index axis) -> Eigen::ArrayXd {
    const auto numbers =
        Eigen::ArrayXf::Map(axes[axis].data(), std::ssize(axes[axis])).cast<double>();
    return numbers - numbers.mean();
  };
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
  for (Eigen::Index row = 0; row < std::ssize(axes); ++row) {
    for (Eigen::Index column = 0; column <= row; ++column) {
      covariance(row, column) = (centred(row) * centred(column)).mean();
    }
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(covariance);
  for (Eigen::Index i = 0; i < covariance.cols(); ++i) {
    if (solver.eigenvalues()[i] > finest_spread * finest_spread) {
      const double spread = std::sqrt(solver.eigenvalues()[i]);
      log_volume_ += std::log(spread);
      for (Eigen::Index axis = 0; axis < std::ssize(axes); ++axis) {
        directions_.push_back(solver.eigenvectors()(axis, i) / spread);
      }
    }
  }
}

Points Whitening::apply(Axes axes, Arena& arena) const {
  const std::size_t kept = dimensions();
  const std::span<double> coordinates = arena.filled(axes.front().size() * kept, 0.0);
  for (std::size_t direction = 0; direction < kept; ++direction) {
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      const double weight = directions_[direction * axes_ + axis];
      for (std::size_t point = 0; point < axes[axis].size(); ++point) {
        coordinates[point * kept + direction] += weight * axes[axis][point];
      }
    }
  }
  return {coordinates, kept};
}

}  // namespace sonde
