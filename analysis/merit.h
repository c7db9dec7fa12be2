#pragma once

#include <cstdint>
#include <span>

#include "sonde/analysis/estimate.h"

namespace sonde {

/// How trials' values, of which more is better and none is NaN, are summed up.
struct Averaging {
  ScoreRange range;  ///< Of one value.
  double best_share = 1;
  double error_rate = usual_error_rate;
};

/// The mean of the best share of the values.
[[nodiscard]] Estimate best_share_mean(std::span<const double> values, const Averaging& averaging);

struct PairedDifference {
  Estimate estimate;
  /// Two-sided, and below the error rate just if the interval leaves out 0. A difference that has
  /// no interval, being the same in every trial, gets the sign test's.
  double p_value = Estimate::unknown;
  std::uint64_t wins = 0;  ///< Trials in which the first value is the greater.
  std::uint64_t losses = 0;
};

/// best_share_mean() of `a` less that of `b`, whose values are from the same trials in one order.
/// Two values that differ only by rounding count as equal.
[[nodiscard]] PairedDifference paired_difference(std::span<const double> a,
                                                 std::span<const double> b,
                                                 const Averaging& averaging);

}  // namespace sonde
