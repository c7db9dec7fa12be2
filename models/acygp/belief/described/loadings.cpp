#include "sonde/models/acygp/belief/described/loadings.h"

namespace sonde {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

VectorXd Loadings::column(Index value) const {
  if (!on_grid()) {
    return across_.col(value);
  }
  VectorXd result(factors());
  Eigen::Map<MatrixXd>(result.data(), across_.rows(), down_.rows()).noalias() =
      across_.col(nodes_[value].across) * down_.col(nodes_[value].down).transpose();
  return result;
}

VectorXd Loadings::sum(std::span<const Weighted> columns) const {
  if (on_grid() && std::ssize(columns) < down_.cols()) {
    VectorXd total = VectorXd::Zero(factors());
    for (const auto& [value, weight] : columns) {
      total += weight * column(value);
    }
    return total;
  }
  MatrixXd lines = MatrixXd::Zero(across_.rows(), down_.cols());
  for (const auto& [value, weight] : columns) {
    lines.col(node(value).down) += weight * across_.col(node(value).across);
  }
  if (on_grid()) {
    lines *= down_.transpose();
  }
  return Eigen::Map<const VectorXd>(lines.data(), lines.size());
}

VectorXd Loadings::squares() const {
  VectorXd across = across_.colwise().squaredNorm();
  if (!on_grid()) {
    return across;
  }
  const VectorXd down = down_.colwise().squaredNorm();
  VectorXd result(std::ssize(nodes_));
  for (Index value = 0; value < result.size(); ++value) {
    result[value] = across[nodes_[value].across] * down[nodes_[value].down];
  }
  return result;
}

double Loadings::along(const VectorXd& direction, Index value) const {
  const auto own = across_.col(node(value).across);
  return on_grid() ? own.dot(folded(direction) * down_.col(nodes_[value].down))
                   : own.dot(direction);
}

void Loadings::add_along(const VectorXd& direction, Index first, Index step,
                         Eigen::Ref<VectorXd> out) const {
  if (!on_grid()) {
    const Eigen::Map<const MatrixXd, 0, Eigen::OuterStride<>> chosen(
        across_.col(first).data(), factors(), out.size(), factors() * step);
    out.noalias() += chosen.transpose() * direction;
    return;
  }
  const MatrixXd everywhere = across_.transpose() * (folded(direction) * down_);
  for (Index i = 0; i < out.size(); ++i) {
    const Node at = nodes_[first + i * step];
    out[i] += everywhere(at.across, at.down);
  }
}

}  // namespace sonde
