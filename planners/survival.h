#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// The mean reward of a route on which the vehicle may be lost, and then keeps its reward so far.
class Survival {
 public:
  /// Allows for a loss on the route's next move. `so_far()` is asked only if there may be one.
  template <class Reward>
  void risk(const Move& move, Reward so_far) {
    // A loss counts for a hair less, so that no risk is taken for nothing.
    constexpr double hair = 1e-9;
    if (move.risk > 0) {
      const double kept = so_far();
      lost_ += chance_ * move.risk * (kept - hair * (std::abs(kept) + hair));
      chance_ *= 1 - move.risk;
    }
  }

  /// Of making every move.
  [[nodiscard]] double chance() const { return chance_; }

  /// Given the reward of a vehicle that makes every move.
  [[nodiscard]] double mean(double reward) const { return lost_ + chance_ * reward; }

  [[nodiscard]] std::uint64_t hash() const {
    return scramble(std::bit_cast<std::uint64_t>(chance_)) + std::bit_cast<std::uint64_t>(lost_);
  }

 private:
  double chance_ = 1;
  double lost_ = 0;
};

}  // namespace sonde
