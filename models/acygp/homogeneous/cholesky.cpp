#include "sonde/models/acygp/homogeneous/cholesky.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

/// Triangles are covered by this many columns at a time.
constexpr Index strip = 32;

}  // namespace

Cholesky::Cholesky(MatrixXd lower) : factor_(std::move(lower)) {
  const bool definite = Eigen::LLT<Eigen::Ref<MatrixXd>>(factor_).info() == Eigen::Success;
  log_determinant_ = definite ? 2 * factor_.diagonal().array().log().sum() : std::nan("");
}

MatrixXd Cholesky::whiten(MatrixXd b) const {
  factor_.triangularView<Eigen::Lower>().solveInPlace(b);
  return b;
}

MatrixXd Cholesky::back_substitute(MatrixXd b) const {
  factor_.triangularView<Eigen::Lower>().transpose().solveInPlace(b);
  return b;
}

MatrixXd Cholesky::solve(MatrixXd b) const { return back_substitute(whiten(std::move(b))); }

MatrixXd Cholesky::inverse_corner(Index count) const {
  MatrixXd inverse = MatrixXd::Identity(count, count);
  const Index wide = std::max(strip, count / 16);
  for (Index left = count; left > 0; left -= wide) {
    auto columns = inverse.bottomRightCorner(left, left).leftCols(std::min(wide, left));
    const auto corner = factor_.bottomRightCorner(left, left).triangularView<Eigen::Lower>();
    corner.solveInPlace(columns);
    corner.transpose().solveInPlace(columns);
  }
  inverse.triangularView<Eigen::StrictlyUpper>() = inverse.transpose();
  return inverse;
}

MatrixXd lower_correlations(const Kernel& kernel, const MatrixXd& inputs, double ratio) {
  MatrixXd lower(inputs.rows(), inputs.rows());
  for (Index left = inputs.rows(); left > 0; left -= strip) {
    const auto rest = inputs.bottomRows(left);
    const Index width = std::min(strip, left);
    lower.bottomRightCorner(left, left).leftCols(width) =
        kernel.correlations(rest, rest.topRows(width));
  }
  lower.diagonal().array() += ratio;
  return lower;
}

Eigen::VectorXd symmetric_gradient(const Kernel& kernel, const MatrixXd& inputs, MatrixXd weights) {
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(kernel.parameters().size());
  for (Index left = inputs.rows(); left > 0; left -= strip) {
    const auto rest = inputs.bottomRows(left);
    const Index width = std::min(strip, left);
    auto columns = weights.bottomRightCorner(left, left).leftCols(width);
    columns.triangularView<Eigen::Upper>().setZero();  // The diagonal is 1 for any parameters.
    gradient += 2 * kernel.gradient(rest, rest.topRows(width), columns);
  }
  return gradient;
}

}  // namespace sonde
