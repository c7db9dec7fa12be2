#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sonde/analysis/estimate.h"
#include "sonde/store/risk_terms.h"

namespace sonde {

enum class RiskVerdict { holds, violated, undecided };

[[nodiscard]] std::string_view name(RiskVerdict verdict);

/// Twins count once they are worth this many losses of equal weight.
inline constexpr double fewest_twin_losses = 30;

/// How often one planner lost its vehicle in one case, and whether the bound allows that.
struct RiskSummary {
  RiskTerms terms;
  double error_rate = usual_error_rate;  ///< The most that the chance of a wrong verdict can be.

  std::uint64_t failures = 0;
  std::uint64_t errors = 0;
  /// Failures over trials, with the exact interval. Its high end counts errors as failures.
  Estimate counted;
  Estimate charged;  ///< The risks of a mission's moves, summed.

  Estimate by_twins;       ///< The same rate, from unlucky twins, if they were played.
  double twin_losses = 0;  ///< How many of equal weight they are worth.
  bool uses_twins = false;

  /// What the verdict rests on: `counted`, or with twins their mean and what both intervals allow.
  Estimate rate;
  Estimate allowed;  ///< The bound at the mean score, and at the ends of that mean's interval.
  /// Whether the bound grows with a score that has no known limit. The high end of `allowed` then
  /// overlooks a rare reward far above those seen.
  bool reward_unlimited = false;
  std::optional<RiskVerdict> verdict;  ///< If there is a bound.
  /// If undecided, about how many trials would decide if the means stay as they are. Nothing if no
  /// study can have so many.
  std::optional<std::uint64_t> trials_needed;

  [[nodiscard]] double share_used() const { return rate.mean == 0 ? 0 : rate.mean / allowed.mean; }

  /// Whether no reward has been seen, so that nothing shows how large one can be.
  [[nodiscard]] bool awaits_reward() const {
    return reward_unlimited && allowed.mean == terms.bound.chances.front();
  }

  /// Whether there is a bound, or anything was risked.
  [[nodiscard]] bool matters() const {
    return verdict || failures > 0 || charged.mean > 0 || by_twins.mean > 0;
  }
};

/// Gathers one planner's trials in one case.
class RiskTally {
 public:
  /// What is missing is NaN.
  struct Outcome {
    bool failed = false;
    bool error = false;
    double score = Estimate::unknown;
    double charged = 0;
    double twin_loss = Estimate::unknown;
  };

  void add(const Outcome& outcome);

  /// The bound holds if the rate's interval lies under the allowed rate's, and is violated if it
  /// lies above. A wrong verdict needs one end of one of them to miss, and each end misses with
  /// half of `error_rate`.
  [[nodiscard]] RiskSummary summary(const RiskTerms& terms, ScoreRange scores,
                                    double error_rate) const;

 private:
  [[nodiscard]] Estimate reward(ScoreRange range, double error_rate) const;

  std::uint64_t trials_ = 0;
  std::uint64_t failures_ = 0;
  std::uint64_t errors_ = 0;
  RunningMean scores_;
  RunningMean charged_;
  RunningMean twins_;
  double heaviest_twin_ = 0;
};

}  // namespace sonde
