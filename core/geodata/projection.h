#pragma once

#include <limits>
#include <string>
#include <vector>

#include "sonde/core/geometry.h"

namespace sonde {

/// A coordinate reference system. Points in one are east then north, or lon then lat.
struct Crs {
  std::string definition;  ///< As GDAL reads it. Empty if the coordinates are not tied to a globe.
  bool geographic = false;
  double metres_per_unit = 1;  ///< Nominal; of no meaning if it is geographic.

  [[nodiscard]] static Crs wgs84() { return {.definition = "EPSG:4326", .geographic = true}; }
};

/// Ties a map's plane, which is in true metres, to its file's coordinates and to the globe.
/// The default suits a map that was made in metres and lies nowhere.
///
/// Conversions come in bulk, since each costs about a millisecond to set up. A point that has no
/// place in the other system comes back not finite.
struct Projection {
  Crs own;   ///< The file's. Users write x,y in this.
  Crs base;  ///< A point on the plane is its position in this, less `origin`, times `scale`.
  Point origin;
  Point scale{1, 1};

  /// The box around the map, on the plane.
  Point least{-std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  Point most{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

  /// Without this, only `own` can be converted from and to; another system throws InputError.
  [[nodiscard]] bool on_a_globe() const { return !own.definition.empty(); }

  /// `from` and `to` are usually `own` or Crs::wgs84().
  [[nodiscard]] std::vector<Point> to_plane(std::vector<Point> points, const Crs& from) const;
  [[nodiscard]] std::vector<Point> from_plane(std::vector<Point> points, const Crs& to) const;
};

}  // namespace sonde
