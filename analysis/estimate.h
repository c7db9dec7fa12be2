#pragma once

#include <cstdint>
#include <limits>

#include "sonde/store/header.h"

namespace sonde {

/// The chance that a 95% interval misses.
inline constexpr double usual_error_rate = 0.05;

/// A mean and how well it is known. What too few values cannot tell is NaN.
struct Estimate {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  std::uint64_t count = 0;
  double mean = unknown;
  double se = unknown;
  double low = unknown;  ///< With `high`, its interval.
  double high = unknown;

  /// Of the values times a factor.
  [[nodiscard]] Estimate times(double factor) const;

  /// How far the interval reaches from the mean, on its longer side.
  [[nodiscard]] double margin() const;
};

/// A share of trials, with Clopper and Pearson's exact interval.
[[nodiscard]] Estimate estimate_rate(std::uint64_t successes, std::uint64_t trials,
                                     double error_rate = usual_error_rate);

/// The mean and shape of a stream of values, by Welford's method.
class RunningMean {
 public:
  enum class Side { low, high };

  /// Skips NaN, which stands for a missing value.
  void add(double value);

  /// The interval is Student's if the values look normal. Otherwise it allows for rare values, not
  /// yet seen, at the ends of `range`; for 0s and 1s it is then Clopper and Pearson's. An end that
  /// the values pass counts as infinite. Equal values give no interval unless both ends are finite.
  [[nodiscard]] Estimate estimate(ScoreRange range = {},
                                  double error_rate = usual_error_rate) const;

  /// A one-sided p-value: half the error rate at which this side of the interval just reaches 0.
  /// Only for values that have an interval.
  [[nodiscard]] double chance_of_zero(Side side, ScoreRange range) const;

 private:
  class Limit;

  [[nodiscard]] double standard_error() const;
  [[nodiscard]] ScoreRange unpassed(const ScoreRange& range) const;
  [[nodiscard]] bool looks_normal(const ScoreRange& range) const;

  std::uint64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;  ///< These two sum the deviations from the mean.
  double cubes_ = 0;
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -std::numeric_limits<double>::infinity();
  double latest_ = Estimate::unknown;
  bool repeats_ = false;  ///< Whether a value has equalled the one before it.
};

}  // namespace sonde
