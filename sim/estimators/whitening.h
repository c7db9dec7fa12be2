#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/estimators/points.h"

namespace sonde {

/// Equally long columns of numbers, one for each axis.
using Axes = std::span<const std::span<float>>;

/// Turns and stretches points until they have unit variance in every direction, which is where
/// neighbours estimate best. Directions narrower than `finest_spread` are left out.
class Whitening {
 public:
  /// There are one to three axes.
  explicit Whitening(Axes axes);

  /// How many directions are kept; perhaps none.
  [[nodiscard]] std::size_t dimensions() const { return directions_.size() / axes_; }

  /// The sum of the logarithms of their standard deviations.
  [[nodiscard]] double log_volume() const { return log_volume_; }

  [[nodiscard]] Points apply(Axes axes, Arena& arena) const;

 private:
  std::size_t axes_;
  std::vector<double> directions_;  ///< One after another, each over its standard deviation.
  double log_volume_ = 0;
};

}  // namespace sonde
