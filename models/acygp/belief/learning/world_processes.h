#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/models/acygp/belief/learning/population.h"
#include "sonde/models/acygp/belief/learning/quick_noise.h"

namespace sonde {

/// One attribute's process in every world of a sample, given what its particle has in the rows.
/// Worlds with the same kernel are drawn together.
class WorldProcesses {
 public:
  WorldProcesses(const SamplingTarget& target, const Population::Sample& sample,
                 std::size_t attribute, Key key);

  /// At `count` sites from `first`: a row a site, and a column for each latent value of a world.
  [[nodiscard]] Eigen::MatrixXf at(Eigen::Index first, Eigen::Index count, QuickNoise& noise) const;

  /// The first of a world's columns.
  [[nodiscard]] Eigen::Index column(std::size_t world) const { return columns_[world]; }

 private:
  const KernelMenu& menu_;
  Eigen::Index latents_;
  std::vector<Eigen::MatrixXf> factors_;  ///< By kernel.
  std::vector<Eigen::Index> columns_;
};

}  // namespace sonde
