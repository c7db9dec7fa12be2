#pragma once

#include <Eigen/Core>
#include <atomic>
#include <cstddef>
#include <deque>
#include <vector>

#include "sonde/models/acygp/heterogeneous/tuning.h"

namespace sonde {

/// Scores one child's families. Tuning one takes dozens of factorisations, so only a few are tuned.
/// Any other is scored by least squares on the Gaussian sites of the nearest tuned one, which takes
/// microseconds.
class ChildFamilies {
 public:
  ChildFamilies(const MixedTable& table, std::size_t child, const ChildProblem& problem,
                const std::atomic<bool>* interrupt);

  const FamilyPosterior& tuned(AttributeSet parents);
  [[nodiscard]] bool has_tuned(AttributeSet parents) const;

  /// At least one family must have been tuned.
  [[nodiscard]] double likelihood(AttributeSet parents);

  /// For standardised values and without 2π, as FamilyScorer has it.
  [[nodiscard]] double score(const FamilyPosterior& family) const;

  void regressors_changed();

 private:
  struct Anchor {
    FamilyPosterior family;
    bool tuned = true;    ///< With the regressors as they are now.
    bool settled = true;  ///< Likewise.
    double score = 0;
    std::vector<Eigen::MatrixXd> grams;  ///< Made when first needed, as are the two beside them.
    double misfit = 0;
  };

  [[nodiscard]] Anchor& nearest(AttributeSet parents);

  const ChildProblem& problem_;
  Tuner tuner_;
  double offset_;
  std::deque<Anchor> anchors_;
};

}  // namespace sonde
