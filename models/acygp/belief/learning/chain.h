#pragma once

#include <cstddef>
#include <vector>

#include "sonde/models/acygp/belief/learning/family_moves.h"
#include "sonde/models/acygp/belief/learning/row_moves.h"

namespace sonde {

/// Markov chain Monte Carlo on one target, for one thread.
class MarkovChain {
 public:
  MarkovChain(const SamplingTarget& target, Key key);

  /// Each sweep moves everything once.
  void move(Particle& particle, std::size_t sweeps);

  /// Equally likely particles from the posterior, by several chains that start at the prior.
  [[nodiscard]] std::vector<Particle> from_scratch(std::size_t count);

  /// How many sweeps that takes, for each particle.
  [[nodiscard]] static double sweeps_from_scratch(const SamplingTarget& target);

 private:
  [[nodiscard]] std::vector<Particle> settled_chains(std::size_t count);

  const SamplingTarget& target_;
  RandomStream random_;
  Lineage lineage_;
  FamilyMoves families_;
  RowMoves rows_;
};

}  // namespace sonde
