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
constexpr Index strip = 16;

/// Eigen's LLT takes a third longer on the small matrices that a search factorises by the hundred.
bool factorise_by_strips(MatrixXd& lower) {
  const Index size = lower.rows();
  for (Index first = 0; first < size; first += strip) {
    const Index width = std::min(strip, size - first);
    const auto before = lower.bottomLeftCorner(size - first, first);
    auto columns = lower.block(first, first, size - first, width);
    columns.triangularView<Eigen::StrictlyUpper>().setZero();  // It may not have been set.
    columns.noalias() -= before * before.topRows(width).transpose();
    for (Index at = 0; at < width; ++at) {
      auto rest = columns.bottomRows(columns.rows() - at);
      rest.col(at).noalias() -= rest.leftCols(at) * rest.row(0).head(at).transpose();
      if (!(rest(0, at) > 0)) {
        return false;
      }
      rest.col(at) *= 1 / std::sqrt(rest(0, at));
    }
  }
  return true;
}

}  // namespace

Cholesky::Cholesky(MatrixXd lower) : factor_(std::move(lower)) {
  constexpr Index largest_by_strips = 512;
  const bool definite = size() <= largest_by_strips
                            ? factorise_by_strips(factor_)
                            : Eigen::LLT<Eigen::Ref<MatrixXd>>(factor_).info() == Eigen::Success;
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

// The corner grows a strip at a time (Takahashi and others 1973), so nearly all the work is in
// products, which are faster than solves.
MatrixXd Cholesky::inverse_corner(Index count) const {
  MatrixXd inverse(count, count);
  for (Index done = 0; done < count;) {
    const Index width = std::min(std::max(strip, count / 16), count - done);
    const auto columns = factor_.bottomRightCorner(done + width, done + width).leftCols(width);
    MatrixXd root = MatrixXd::Identity(width, width);
    columns.topRows(width).triangularView<Eigen::Lower>().solveInPlace(root);
    const MatrixXd pull = -columns.bottomRows(done) * root;
    auto grown = inverse.bottomRightCorner(done + width, done + width);
    auto below = grown.bottomLeftCorner(done, width);
    below.noalias() = grown.bottomRightCorner(done, done) * pull;
    const MatrixXd own = root.transpose() * root + pull.transpose() * below;
    grown.topLeftCorner(width, width) = own.selfadjointView<Eigen::Lower>();
    grown.topRightCorner(width, done) = below.transpose();
    done += width;
  }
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
