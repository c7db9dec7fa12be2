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
};

}  // namespace sonde
