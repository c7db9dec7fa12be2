#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/kernel.h"

namespace sonde {

struct ParentWeights {
  std::size_t parent = 0;
  Eigen::MatrixXd weights;  ///< A row a latent value of the child, a column a term of the parent.
};

/// One attribute's numbers, in the user's units. At input x its latent values are
///
///     mean + sd f(x) + the sum over parents of weights * terms of the parent's value at x,
///
/// where each has an f of its own: a Gaussian process with mean 0 and the kernel's correlations.
struct AttributeLaw {
  Eigen::VectorXd mean;  ///< One for each latent value.
  double sd = 1;
  Kernel kernel;
  /// How far a site's true value strays from what its latent value says, apart from any sensor's
  /// error. For a normal attribute it is a standard deviation; likelihood.h has the others.
  double scatter = 0;
  std::vector<ParentWeights> parents;  ///< In rising order.
};

/// An AcyGP with every number settled: one for each attribute, and empty for a known one.
using Laws = std::vector<AttributeLaw>;

}  // namespace sonde
