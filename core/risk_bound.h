#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

namespace sonde {

/// The chance of failure that is allowed for an expected reward: concave, non-decreasing and from 0
/// to 1. It is held as straight lines between knots, so it is never above the curve that they lie
/// on, and results can carry it.
struct RiskBound {
  std::string text;             ///< As the study gives it: "0.03 * reward".
  std::vector<double> rewards;  ///< Rising. The bound is level beyond both ends.
  std::vector<double> chances;  ///< One for each reward.

  bool operator==(const RiskBound&) const = default;

  [[nodiscard]] bool constant() const { return chances.front() == chances.back(); }

  [[nodiscard]] double operator()(double reward) const {
    const auto after = std::distance(rewards.begin(), std::ranges::upper_bound(rewards, reward));
    if (after == 0 || after == std::ssize(rewards)) {
      return after == 0 ? chances.front() : chances.back();
    }
    const double part = (reward - rewards[after - 1]) / (rewards[after] - rewards[after - 1]);
    return chances[after - 1] + part * (chances[after] - chances[after - 1]);
  }
};

}  // namespace sonde
