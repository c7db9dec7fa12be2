#pragma once

#include <cstdint>
#include <limits>

namespace sonde {

/// A mean and how well it is known. What too few values cannot tell is NaN.
struct Estimate {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  std::uint64_t count = 0;
  double mean = unknown;
  double se = unknown;
  double low = unknown;  ///< With `high`, Student's 95% interval.
  double high = unknown;
};

/// The mean and spread of a stream of values, by Welford's method.
class RunningMean {
 public:
  /// Skips NaN, which stands for a missing value.
  void add(double value);

  [[nodiscard]] Estimate estimate() const;

 private:
  std::uint64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;  ///< Of the deviations from the mean.
};

}  // namespace sonde
