#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// What one more reading does to a normal law. It moves each mean by its slope times the reading's
/// surprise, in standard deviations, and takes the product of two slopes from each covariance.
struct ReadingEffect {
  Probe probe;
  double noise = 0;  ///< The standard deviation of the reading's error,
  double sd = 0;     ///< and of the reading.
  /// By attribute and site. An attribute that the reading says nothing about has none.
  std::vector<std::vector<double>> slopes;

  [[nodiscard]] double slope(Attribute attribute, Site site) const {
    return slopes[index(attribute)].empty() ? 0 : slopes[index(attribute)][index(site)];
  }
};

/// Whether all attributes are jointly normal.
[[nodiscard]] bool wholly_normal(const Belief& belief);

/// The moments of a wholly normal belief, as readings come one by one. Each takes time in
/// proportion to the values in a world times the readings so far.
class RunningNormal {
 public:
  explicit RunningNormal(std::shared_ptr<const Belief> prior);

  [[nodiscard]] std::size_t attributes() const { return means_.size(); }
  [[nodiscard]] std::span<const double> means(Attribute of) const { return means_[index(of)]; }
  [[nodiscard]] std::span<const double> variances(Attribute of) const {
    return variances_[index(of)];
  }

  /// The standard deviation of a reading's error, which is never under the resolution.
  [[nodiscard]] double noise(const Probe& probe) const;

  /// Of a reading that follows those taken and then those `planned`.
  [[nodiscard]] ReadingEffect effect_of(const Probe& probe,
                                        std::span<const ReadingEffect> planned = {}) const;

  /// The reading has a value. The result lasts until the next call.
  const ReadingEffect& take(const Reading& reading);

 private:
  std::shared_ptr<const Belief> prior_;
  std::vector<std::vector<double>> means_;
  std::vector<std::vector<double>> variances_;
  std::vector<ReadingEffect> taken_;
};

}  // namespace sonde
