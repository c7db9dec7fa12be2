#pragma once

#include <optional>
#include <vector>

#include "sonde/core/geodata/projection.h"
#include "sonde/core/map.h"
#include "sonde/core/options.h"
#include "sonde/scenarios/common/obstacles.h"

namespace sonde {

/// The water that a mission is flown in, on a plane in metres.
struct SeaChart {
  Projection projection;  ///< All outside its box is an obstacle.
  std::optional<Raster> elevation;
  std::vector<Shape> polygons;
  Point start;
  std::vector<Point> waypoints;  ///< If there are any, the first is the start.

  [[nodiscard]] static std::vector<Option> options();

  /// Throws InputError, also for a start that is off the map.
  [[nodiscard]] static SeaChart read(const Options& options);

  /// For a vehicle so far below the surface.
  [[nodiscard]] Obstacles obstacles(double depth) const;

  /// NaN where the chart gives none.
  [[nodiscard]] double depth_at(Point point) const;
};

}  // namespace sonde
