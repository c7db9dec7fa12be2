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

  [[nodiscard]] bool knows_distance(Place from, Place to) const {
    return index(from) < positions.size() && index(to) < positions.size();
  }

  /// A move with no probes yet.
  [[nodiscard]] Move move(Place from, Place to) const {
    return knows_distance(from, to) ? move(positions[index(from)], positions[index(to)], to)
                                    : move(Point{}, Point{}, to);
  }

  [[nodiscard]] Move move(Point here, Point there, Place to) const {
    // Searches ask this of every site, and std::hypot is several times slower.
    const Point step{there.x - here.x, there.y - here.y};
    const double length = std::sqrt(step.x * step.x + step.y * step.y);
    return {
        .to = to, .duration_s = length / speed + dwell_s, .energy_j = length, .distance_m = length};
  }
};

}  // namespace sonde
