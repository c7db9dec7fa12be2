#pragma once

#include <Eigen/Core>
#include <vector>

#include "sonde/models/acygp/kernel_kind.h"

namespace sonde {

/// One component of a spectral mixture.
struct Wave {
  double share = 1;                 ///< Of the variance. A kernel's shares sum to 1.
  double stretch = 1;               ///< Of the kernel's lengths, for this component.
  std::vector<double> frequencies;  ///< Cycles a unit, along each input.
};

/// How a Gaussian process is correlated between inputs. It is 1 at no distance.
struct Kernel {
  KernelKind kind = KernelKind::rbf;
  std::vector<double> lengths;  ///< One for each input, in its units.
  double shape = 1;             ///< Of a rational quadratic.
  std::vector<Wave> waves;      ///< Of a spectral mixture.

  /// Of each row of `a` with each row of `b`. Both have a column an input.
  [[nodiscard]] Eigen::MatrixXd correlations(const Eigen::Ref<const Eigen::MatrixXd>& a,
                                             const Eigen::Ref<const Eigen::MatrixXd>& b) const;

  /// Its numbers in one vector: the log of each length, the log of the shape, and for each wave the
  /// log of its share, the log of its stretch and its frequencies.
  [[nodiscard]] Eigen::VectorXd parameters() const;

  /// The inverse of parameters(), which also scales the shares to sum to 1.
  void set_parameters(const Eigen::VectorXd& parameters);

  /// The derivative of the sum of `weights` times correlations(a, b) by each of parameters(). With
  /// an objective's derivatives by the correlations as weights, this is the chain rule.
  [[nodiscard]] Eigen::VectorXd gradient(const Eigen::Ref<const Eigen::MatrixXd>& a,
                                         const Eigen::Ref<const Eigen::MatrixXd>& b,
                                         const Eigen::Ref<const Eigen::MatrixXd>& weights) const;
};

}  // namespace sonde
