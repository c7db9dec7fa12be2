#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "sonde/models/acygp/belief/learning/particle.h"
#include "sonde/models/acygp/belief/learning/target.h"

namespace sonde {

/// Weighted particles that follow the posterior, kept up by sequential Monte Carlo. A visit only
/// adds a row to each particle and reweighs it, until the weights grow uneven; then the particles
/// are resampled and moved. If hardly any suits a reading, they are all made anew. It is immutable,
/// and its random numbers are named by the readings.
class Population {
 public:
  /// The model given its data.
  explicit Population(const std::shared_ptr<const LearningModel>& model);

  /// Given a visit too: readings with values, all at one site. Null if they say nothing new.
  /// Throws ImpossibleReading.
  [[nodiscard]] std::shared_ptr<const Population> after(std::span<const Reading> visit) const;

  [[nodiscard]] const SamplingTarget& target() const { return *target_; }

  /// Equally likely guesses. Several may be the same particle.
  struct Sample {
    std::shared_ptr<const std::vector<Particle>> particles;
    std::vector<std::uint32_t> picks;

    const Particle& operator[](std::size_t world) const { return (*particles)[picks[world]]; }
  };

  [[nodiscard]] Sample sample(std::size_t count, Key key) const;

 private:
  Population(std::shared_ptr<const SamplingTarget> target, Key key)
      : target_(std::move(target)), key_(key) {}

  void take_in(const Population& before, Site site, AttributeSet news);
  void rebuild();
  [[nodiscard]] std::vector<std::uint32_t> resampled(std::size_t count, RandomStream& random) const;

  std::shared_ptr<const SamplingTarget> target_;
  Key key_;
  std::shared_ptr<const std::vector<Particle>> particles_;  ///< Null before any reading.
  Eigen::ArrayXd log_weights_;
};

}  // namespace sonde
