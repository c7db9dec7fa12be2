#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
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

  /// Given several visits, with random numbers named by `key`. Once they prove too telling to be
  /// worth following one by one, it skips to the last and makes its particles anew.
  [[nodiscard]] std::shared_ptr<const Population> after_all(std::span<const Reading> readings,
                                                            Key key) const;

  /// The same posterior in `count` new particles, at least 16, which owe nothing to these.
  [[nodiscard]] std::shared_ptr<const Population> afresh(std::size_t count, Key key) const;

  /// One in so many of the particles. At least 16 must be left.
  [[nodiscard]] std::shared_ptr<const Population> thinned(std::size_t thinning) const;

  /// As SampledBelief::work().
  [[nodiscard]] double work() const { return work_; }

  [[nodiscard]] const SamplingTarget& target() const { return *target_; }

  /// Equally likely guesses. Several may be the same particle.
  struct Sample {
    std::shared_ptr<const std::vector<Particle>> particles;
    std::vector<std::uint32_t> picks;

    const Particle& operator[](std::size_t world) const { return (*particles)[picks[world]]; }
  };

  [[nodiscard]] Sample sample(std::size_t count, Key key) const;

 private:
  /// Moves the target on, and leaves the particles behind. Returns the attributes with news.
  AttributeSet add(std::span<const Reading> visit);
  /// Brings them up to date, and returns how many sweeps each took. Nothing if that would be over
  /// `most_sweeps`, or they must be made anew.
  std::optional<double> take_in(const Population& before, Site site, AttributeSet news,
                                double most_sweeps);
  /// Returns whether any particle foresaw the news.
  bool reweigh(const Population& before, Site site, AttributeSet news,
               std::vector<Particle>& particles, RandomStream& random);
  void count_work(double sweeps);
  void rebuild();
  [[nodiscard]] std::vector<std::uint32_t> resampled(std::size_t count, RandomStream& random) const;

  std::shared_ptr<const SamplingTarget> target_;
  Key key_;
  std::size_t count_;
  double work_ = 0;
  std::shared_ptr<const std::vector<Particle>> particles_;  ///< Null before any reading.
  Eigen::ArrayXd log_weights_;
};

}  // namespace sonde
