#pragma once

// The Gaussian posterior of one attribute's latent values that gives the highest lower bound on the
// likelihood of its readings (thesis section 5.10.4).

#include <Eigen/Core>
#include <limits>
#include <memory>
#include <vector>

#include "sonde/models/acygp/heterogeneous/mixed_table.h"
#include "sonde/models/acygp/heterogeneous/process.h"
#include "sonde/models/acygp/heterogeneous/weight_space.h"

namespace sonde {

/// What all the families of one child share.
struct ChildProblem {
  ChildProblem(const MixedTable& table, std::size_t child, const LayoutOptions& options);

  const MixedColumn& column;
  ProcessLayout layout;
  WeightSpace weights;
  RowMoments regressors;  ///< At the child's readings.
};

/// A family's numbers, and its posterior at the child's readings. Latent values are less the
/// column's centre.
struct FamilyPosterior {
  AttributeSet parents = 0;
  Kernel kernel;
  double sd = 1;
  double scatter = 0;
  Eigen::MatrixXd coefficients;
  /// The variance that uncertain parents add to the latent values. See doubt_parents().
  Eigen::ArrayXXd doubts;

  GaussianSites sites;
  RowMoments latents;
  double bound = -std::numeric_limits<double>::infinity();  ///< Not finite if it broke down.
};

/// With no parents, and latent values where the readings alone would put them.
[[nodiscard]] FamilyPosterior first_guess(const ChildProblem& problem);

/// Sets the doubts from the coefficients. Returns whether there are any.
bool doubt_parents(const ChildProblem& problem, FamilyPosterior& family);

/// What the readings say of the processes alone.
[[nodiscard]] GaussianSites process_sites(const ChildProblem& problem,
                                          const FamilyPosterior& family);

/// For WeightSpace::best(), with every regressor: how well other parents would explain the sites.
[[nodiscard]] std::vector<Eigen::MatrixXd> site_grams(const ChildProblem& problem,
                                                      const FamilyPosterior& family);

struct BoundGradient {
  ProcessGradient process;
  double scatter = 0;  ///< By its log.
};

struct SettleOptions {
  bool learn_weights = true;
  double tolerance = 2e-3;  ///< A gain in the bound that is not worth another step.
};

/// Raises the bound by natural-gradient steps, each of which is a Gaussian regression on the sites.
/// It starts from the family's latent values. Gives the gradient there too, if asked.
void settle(const ChildProblem& problem, FamilyPosterior& family, const SettleOptions& options = {},
            BoundGradient* gradient = nullptr);

}  // namespace sonde
