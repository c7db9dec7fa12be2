#pragma once

#include <Eigen/Core>

#include "sonde/models/acygp/kernel.h"

namespace sonde {

/// A positive definite matrix A, as L Lᵀ.
class Cholesky {
 public:
  Cholesky() = default;

  /// Reads only the lower triangle. If rounding has left A indefinite, the log determinant is NaN.
  explicit Cholesky(Eigen::MatrixXd lower);

  [[nodiscard]] Eigen::Index size() const { return factor_.rows(); }
  [[nodiscard]] double log_determinant() const { return log_determinant_; }

  /// For each variable, its variance given those before it.
  [[nodiscard]] Eigen::VectorXd pivots() const { return factor_.diagonal().cwiseAbs2(); }

  /// L⁻¹ b, which makes draws with covariance A independent.
  [[nodiscard]] Eigen::MatrixXd whiten(Eigen::MatrixXd b) const;
  /// L⁻ᵀ b.
  [[nodiscard]] Eigen::MatrixXd back_substitute(Eigen::MatrixXd b) const;
  /// A⁻¹ b.
  [[nodiscard]] Eigen::MatrixXd solve(Eigen::MatrixXd b) const;

  /// The bottom right `count` rows and columns of A⁻¹, at a cost that depends on `count` alone.
  [[nodiscard]] Eigen::MatrixXd inverse_corner(Eigen::Index count) const;
  [[nodiscard]] Eigen::MatrixXd inverse() const { return inverse_corner(size()); }

 private:
  Eigen::MatrixXd factor_;
  double log_determinant_ = 0;
};

/// The lower triangle of the correlations among `inputs`, with `ratio` added to the diagonal.
[[nodiscard]] Eigen::MatrixXd lower_correlations(const Kernel& kernel,
                                                 const Eigen::MatrixXd& inputs, double ratio);

/// Kernel::gradient() among `inputs`, for symmetric weights of which it reads the lower triangle.
[[nodiscard]] Eigen::VectorXd symmetric_gradient(const Kernel& kernel,
                                                 const Eigen::MatrixXd& inputs,
                                                 Eigen::MatrixXd weights);

}  // namespace sonde
