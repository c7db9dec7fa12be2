#pragma once

#include <cstddef>
#include <vector>

#include "sonde/models/acygp/belief/learning/family_density.h"

namespace sonde {

/// Markov chain moves of a particle's edges, numbers and whole processes, which leave the target's
/// posterior as it is.
class FamilyMoves {
 public:
  /// `lineage` is that of each particle when it is passed, and is kept so.
  FamilyMoves(const SamplingTarget& target, Lineage& lineage, RandomStream& random);

  /// Gives a particle from the prior processes and values that roughly suit the readings.
  void start(Particle& particle);

  void sweep(Particle& particle);

  /// Roughly, the log of the posterior density of the particle's laws.
  [[nodiscard]] double fit(const Particle& particle);

 private:
  [[nodiscard]] AttributeSet below(std::size_t attribute) const;
  void watch(Particle& particle, AttributeSet attributes);
  void save(const Particle& particle);
  void restore(Particle& particle);
  [[nodiscard]] double settle(Particle& particle);
  void decide(Particle& particle, double log_ratio = 0);

  [[nodiscard]] double stride();
  [[nodiscard]] double latent_unit(std::size_t attribute, const FamilyGuess& family) const;
  void keep_level(std::size_t parent, std::size_t child, FamilyGuess& family) const;
  [[nodiscard]] double toggle(std::size_t parent, std::size_t child, FamilyGuess& family);
  void draw_noise(std::size_t attribute, const FamilyGuess& family, FamilyCoordinates& at);

  void move_process(Particle& particle, std::size_t attribute);
  void move_mean(Particle& particle, std::size_t attribute);
  void move_spreads(Particle& particle, std::size_t attribute);
  void move_kernel(Particle& particle, std::size_t attribute);
  void move_weights(Particle& particle, std::size_t parent, std::size_t child);
  void move_edges(Particle& particle, std::size_t child);
  void turn_edge(Particle& particle);

  const SamplingTarget& target_;
  const LearningModel& model_;
  const Priors& priors_;
  Lineage& lineage_;
  RandomStream& random_;
  FamilyDensity density_;
  Eigen::VectorXd usual_terms_;  ///< The mean of each term, by the readings.
  double log_least_stride_;

  AttributeSet watched_ = 0;  ///< The attributes whose density the present moves can change.
  bool holding_ = false;      ///< Whether no value may be integrated out.
  std::vector<FamilyCoordinates> coordinates_;
  Particle saved_families_;
  std::vector<FamilyCoordinates> saved_coordinates_;
  FamilyCoordinates fresh_;
};

}  // namespace sonde
