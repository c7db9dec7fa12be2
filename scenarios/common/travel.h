#pragma once

#include <cmath>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// What it costs to go straight from one place to another and read there.
struct Travel {
  /// Of the first places, on a plane. The distance to or from any other counts as 0.
  std::vector<Point> positions;
  double speed = 1;
  double dwell_s = 0;

  /// A move with no probes yet.
  [[nodiscard]] Move move(Place from, Place to) const {
    const bool placed = index(from) < positions.size() && index(to) < positions.size();
    return move(placed ? positions[index(from)] : Point{}, placed ? positions[index(to)] : Point{},
                to);
  }

  [[nodiscard]] Move move(Point from, Point there, Place to) const {
    // Searches ask this of every site, and std::hypot is several times slower.
    const Point step{there.x - from.x, there.y - from.y};
    const double length = std::sqrt(step.x * step.x + step.y * step.y);
    return {.to = to, .duration_s = length / speed + dwell_s, .energy_j = length};
  }
};

}  // namespace sonde
