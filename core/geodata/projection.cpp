#include "sonde/core/geodata/projection.h"

#include <cmath>

#include "sonde/core/error.h"
#include "sonde/core/gdal/library.h"

namespace sonde {
namespace {

void convert(std::vector<Point>& points, const Crs& from, const Crs& to) {
  if (from.definition == to.definition) {
    return;
  }
  if (from.definition.empty() || to.definition.empty()) {
    throw InputError(
        "the map has no coordinate system, so lon,lat have no place on it; give x,y, or set `crs` "
        "if the map comes from a file");
  }
  gdal::library().convert(points, from, to);
}

}  // namespace

std::vector<Point> Projection::to_plane(std::vector<Point> points, const Crs& from) const {
  convert(points, from, base);
  for (Point& point : points) {
    const double east = point.x - origin.x;
    point = {(base.geographic ? std::remainder(east, 360) : east) * scale.x,
             (point.y - origin.y) * scale.y};
  }
  return points;
}

std::vector<Point> Projection::from_plane(std::vector<Point> points, const Crs& to) const {
  for (Point& point : points) {
    point = {origin.x + point.x / scale.x, origin.y + point.y / scale.y};
  }
  convert(points, base, to);
  if (to.geographic) {
    for (Point& point : points) {
      point.x = std::remainder(point.x, 360);
    }
  }
  return points;
}

}  // namespace sonde
