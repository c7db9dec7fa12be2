#pragma once

#include <algorithm>
#include <limits>

#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// The most that one vehicle may spend in a mission.
struct Allowance {
  static constexpr double unlimited = std::numeric_limits<double>::infinity();

  double time_s = unlimited;
  double energy_j = unlimited;
  double distance_m = unlimited;

  [[nodiscard]] bool limits() const {
    return time_s < unlimited || energy_j < unlimited || distance_m < unlimited;
  }

  /// The margin for rounding grows with each move, so a way that once fitted still does on the way.
  [[nodiscard]] bool covers(const VehicleState& spent) const {
    const double margin = 1 + 1e-13 * std::max(20'000.0 - spent.moves_left, 0.0);
    return spent.time_s <= margin * time_s && spent.energy_j <= margin * energy_j &&
           spent.distance_m <= margin * distance_m;
  }
};

}  // namespace sonde
