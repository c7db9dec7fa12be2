#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/core/map.h"

namespace sonde {

/// Where a vehicle may be, as it leaves and as it arrives. Its true position is the mean plus a
/// normal error that is alike in all directions, and moves in a straight line between the two.
struct Leg {
  Point from;
  Point to;
  double from_sd = 0;
  double to_sd = 0;

  /// The least that the correlation of the two errors may be, from 0 to 1. If left out it is a
  /// random walk's, the smaller deviation over the larger, so equal deviations mean one error.
  std::optional<double> correlation;
};

/// Ground that a vehicle must keep off, on a plane. Threads share it, and copies are cheap.
class Obstacles {
 public:
  /// Polygons may overlap. Everything outside the box is an obstacle too.
  Obstacles(std::span<const Shape> polygons, Point least, Point most);

  /// Cells that are at least as high as `level`, cells with no data, all beyond the raster, and any
  /// polygons.
  Obstacles(const Raster& elevation, double level, std::span<const Shape> polygons = {});

  /// The chance that a leg comes within `clearance` of an obstacle is no more than this. It is 1 if
  /// the mean's own path does, and never under 1e-15 unless the leg has no error.
  [[nodiscard]] double risk(const Leg& leg, double clearance = 0) const;

  /// Whether a straight path comes within `clearance` of an obstacle. Touching counts.
  [[nodiscard]] bool hit(Point from, Point to, double clearance = 0) const;

  /// The obstacles' edges as closed lines, for a map's layer of lines.
  [[nodiscard]] std::vector<Shape> outlines() const;

 private:
  struct Index;
  std::shared_ptr<const Index> index_;
};

}  // namespace sonde
