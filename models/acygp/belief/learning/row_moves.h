#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/models/acygp/belief/learning/particle.h"
#include "sonde/models/acygp/belief/learning/target.h"

namespace sonde {

/// Redraws a particle's state in one row, given its laws and all its other rows. This takes in new
/// readings, and lets a child's reading revise its parents. Sets of attributes here are modelled
/// ones, and hold the descendants of all their members.
class RowMoves {
 public:
  /// `lineage` is that of each particle when it is passed.
  RowMoves(const SamplingTarget& target, const Lineage& lineage, RandomStream& random)
      : target_(target), model_(*target.model), lineage_(lineage), random_(random) {}

  /// Gives the particle the target's rows that it lacks, with only the known values set.
  void extend(Particle& particle) const;

  /// Draws these attributes anew, parents first, each guided by its own readings. Returns
  /// log_weight() of the result.
  double redraw(Particle& particle, Eigen::Index row, AttributeSet attributes);

  /// How unforeseen the least expected reading was in the last redraw(), in nats.
  [[nodiscard]] double surprise() const { return surprise_; }

  /// The log of how much likelier the posterior finds their present state than redraw() does.
  [[nodiscard]] double log_weight(const Particle& particle, Eigen::Index row,
                                  AttributeSet attributes);

  /// A Metropolis-Hastings step for each value that is not known exactly.
  void sweep(Particle& particle);

 private:
  void foresee(const Particle& particle, Eigen::Index row, std::size_t attribute);
  [[nodiscard]] double guide_variance(const ValueLaw& law, Eigen::Index row,
                                      std::size_t attribute) const;
  [[nodiscard]] double cell_weight(const FamilyGuess& family, Eigen::Index row,
                                   std::size_t attribute);
  [[nodiscard]] double label_weight(const Particle& particle, Eigen::Index row,
                                    std::size_t attribute);
  /// The descendants whose laws in a row depend on the attribute's value there.
  [[nodiscard]] AttributeSet swayed_by(const Particle& particle, Eigen::Index row,
                                       std::size_t attribute) const;
  void revise(Particle& particle, Eigen::Index row, std::size_t attribute);

  const SamplingTarget& target_;
  const LearningModel& model_;
  const Lineage& lineage_;
  RandomStream& random_;

  // Of the cell that was last foreseen.
  Eigen::RowVectorXd offsets_;   ///< Its latent values, less the process.
  Eigen::RowVectorXd expected_;  ///< The mean of the process, given the other rows,
  double spread_ = 0;            ///< and its sd.
  Eigen::RowVectorXd latents_;

  double surprise_ = 0;
  std::vector<double> saved_;
};

}  // namespace sonde
