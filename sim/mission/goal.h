#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "sonde/sim/mission/problem.h"

namespace sonde {

/// What makes one finished mission better than another: its score, or under `until` its cost.
class Goal {
 public:
  explicit Goal(const Problem& problem) : Goal(std::span(&problem, 1)) {}

  /// Of vehicles with one query, whose state is their moves and energy summed, and the latest time.
  explicit Goal(std::span<const Problem> fleet) : objective_(fleet.front().query.objective) {
    double unit = 0;
    for (const Problem& problem : fleet) {
      const Move dearest = problem.scenario->vehicle->dearest();
      unit = std::max(unit, cost({.time_s = dearest.duration_s, .energy_j = dearest.energy_j}));
      moves_ += problem.scenario->start.moves_left;
    }
    unit_ = objective_.minimise == Objective::Cost::moves || unit == 0 ? 1 : unit;
  }

  /// One that is never met early.
  Goal() = default;

  [[nodiscard]] const std::optional<double>& threshold() const { return objective_.until; }

  /// Allows for rounding in sums that should land on the threshold.
  [[nodiscard]] bool met(double score) const {
    return threshold() && score >= *threshold() - 1e-9 * std::abs(*threshold());
  }

  /// What has been spent, of what `until` minimises.
  [[nodiscard]] double cost(const VehicleState& state) const {
    switch (objective_.minimise) {
      case Objective::Cost::time:
        return state.time_s;
      case Objective::Cost::energy:
        return state.energy_j;
      case Objective::Cost::moves:
        break;
    }
    return moves_ - state.moves_left;
  }

  /// Of a mission that ends here. One that misses the threshold costs more than any that meets it,
  /// by up to a move if its score is not negative (thesis equation 3.2).
  [[nodiscard]] double reward(const VehicleState& state, double score) const {
    if (!threshold()) {
      return score;
    }
    const double scale = *threshold() == 0 ? 1 : std::abs(*threshold());
    return met(score) ? -cost(state) : -unit_ * (moves_ + (*threshold() - score) / scale);
  }

  /// Equal for states that have the same routes open, at the same cost.
  [[nodiscard]] std::uint64_t hash(const VehicleState& state) const {
    return objective_.minimise == Objective::Cost::moves
               ? state.hash()
               : scramble(state.hash() ^ std::bit_cast<std::uint64_t>(cost(state)));
  }

 private:
  Objective objective_;
  double moves_ = 0;  ///< In a whole mission.
  double unit_ = 1;   ///< The cost of the dearest move.
};

}  // namespace sonde
