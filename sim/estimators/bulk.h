#pragma once

#include <span>

namespace sonde {

/// Where most of some numbers lie, whatever their tails do.
struct Bulk {
  /// There is at least one number.
  explicit Bulk(std::span<const float> numbers);

  double centre = 0;  ///< The mean and standard deviation; but with heavy tails, the median
  double spread = 0;  ///< and the width of the middle four fifths.
  /// Whether a few numbers make the standard deviation far more than that width.
  bool heavy_tails = false;
};

}  // namespace sonde
