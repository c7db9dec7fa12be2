#pragma once

#include <Eigen/Core>
#include <atomic>
#include <cstddef>

#include "sonde/models/acygp/heterogeneous/variational.h"
#include "sonde/models/acygp/kernel_space.h"

namespace sonde {

/// Learns a family's sd, scatter and kernel, under weak log-normal priors. Its points have the log
/// of the sd and of the scatter, both over the column's scale, and then the kernel's coordinates.
class Tuner {
 public:
  Tuner(const MixedTable& table, std::size_t child, const ChildProblem& problem,
        const std::atomic<bool>* interrupt);

  /// With no parents, at the best of a few lengths.
  [[nodiscard]] FamilyPosterior start() const;

  /// Climbs to the best score() near the family's numbers.
  void tune(FamilyPosterior& family) const;

  /// The bound, plus the log of the priors over their peaks.
  [[nodiscard]] double score(const FamilyPosterior& family) const;

 private:
  [[nodiscard]] Eigen::VectorXd point_of(const FamilyPosterior& family) const;
  void move(FamilyPosterior& family, const Eigen::VectorXd& point) const;

  const ChildProblem& problem_;
  const std::atomic<bool>* interrupt_;
  Eigen::MatrixXd inputs_;  ///< Of the readings.
  KernelSpace kernels_;
  Limits limits_;
  Eigen::ArrayXd prior_means_;
  Eigen::ArrayXd prior_precisions_;
};

}  // namespace sonde
