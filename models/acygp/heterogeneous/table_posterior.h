#pragma once

#include <cstddef>
#include <vector>

#include "sonde/models/acygp/fit.h"
#include "sonde/models/acygp/heterogeneous/variational.h"

namespace sonde {

/// What settled laws say of a table's processes and uncertain cells: the E-step.
///
/// A child's readings are explained by its parents as all but the child and its descendants show
/// them. So the children's bounds add up as in the chain rule, and no edge is supported by values
/// that it filled in itself.
class TablePosterior {
 public:
  TablePosterior(const MixedTable& table, const FitOptions& options);

  [[nodiscard]] const ChildProblem& problem(std::size_t child) const { return *problems_[child]; }
  [[nodiscard]] const FamilyPosterior& family(std::size_t child) const { return families_[child]; }

  /// Gives the search for a posterior a place to start.
  void suggest(std::size_t child, const FamilyPosterior& family) { families_[child] = family; }

  /// Returns the children whose regressors changed.
  AttributeSet update(const Laws& laws);

  /// After an update() with these laws.
  [[nodiscard]] Prediction predict(const Laws& laws) const;

 private:
  void settle_all(const Laws& laws, AttributeSet children);
  AttributeSet fill_parents(const Laws& laws);
  [[nodiscard]] std::vector<GaussianSites> sites_with_messages(const Laws& laws) const;
  [[nodiscard]] std::vector<RowMoments> cavities(const Laws& laws,
                                                 const std::vector<GaussianSites>& sites,
                                                 Eigen::Index block_rows) const;

  const MixedTable& table_;
  Eigen::Index inducing_points_;
  Key key_;
  std::vector<std::unique_ptr<ChildProblem>> problems_;  ///< Null for a known attribute.
  std::vector<FamilyPosterior> families_;
  /// The terms at every row under the first laws, in which each attribute may stand alone.
  RowMoments first_terms_;
};

}  // namespace sonde
