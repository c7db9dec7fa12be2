#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sonde/core/geodata/projection.h"
#include "sonde/core/map.h"
#include "sonde/core/options.h"
#include "sonde/scenarios/common/navigation.h"
#include "sonde/scenarios/common/obstacles.h"

namespace sonde {

/// The water that a mission is flown in, on a plane in metres.
struct SeaChart {
  Projection projection;  ///< All outside its box is an obstacle.
  std::optional<Raster> elevation;
  std::vector<Shape> polygons;
  Point start;
  bool own = false;  ///< Whether it comes from the user's files.

  [[nodiscard]] static std::vector<Option> options();

  /// `made_up` gives the elevations if no file does. Throws InputError, also for a start that is
  /// off the map, or missing from the user's own.
  [[nodiscard]] static SeaChart read(const Options& options, const std::function<Raster()>& made_up,
                                     bool needs_start = true);

  /// Where the start is, if a vehicle so far below the surface cannot be there: "on an obstacle".
  [[nodiscard]] std::optional<std::string> fault_of_start(double depth,
                                                          const Navigation& navigation) const;

  /// For a vehicle so far below the surface.
  [[nodiscard]] Obstacles obstacles(double depth) const;

  /// NaN where the chart gives none.
  [[nodiscard]] double depth_at(Point point) const;
};

}  // namespace sonde
