#pragma once

#include <algorithm>
#include <optional>

#include "sonde/sim/mission/goal.h"

namespace sonde {

/// What the search maximises the mean of, given an evaluator's score at a mission's end.
struct Payoff {
  Goal goal;
  double earned = 0;  ///< Added to the evaluator's scores, which count information from its start.
  /// Under `best_share`, only the excess of reward over this counts. Unlike the share itself, it
  /// needs no rescaling as the mission goes.
  std::optional<double> floor;

  [[nodiscard]] bool met(double score) const { return goal.met(earned + score); }

  [[nodiscard]] double reward(const VehicleState& state, double score) const {
    return goal.reward(state, earned + score);
  }

  /// Rewards under the floor count for a little, to break ties.
  [[nodiscard]] double of_reward(double reward) const {
    return floor ? std::max(reward - *floor, 1e-3 * (reward - *floor)) : reward;
  }

  /// Whether the mean payoff follows from the mean score.
  [[nodiscard]] bool linear() const { return !floor && !goal.threshold(); }
};

}  // namespace sonde
