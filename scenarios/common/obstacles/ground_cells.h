#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sonde/core/map.h"
#include "sonde/scenarios/common/obstacles/edge_tree.h"

namespace sonde::plane {

/// The cells of a raster that reach a level or have no data, and everything beyond the raster.
class GroundCells {
 public:
  GroundCells(const Raster& elevation, double level);

  [[nodiscard]] bool covers(Point point) const;

  /// Where ground meets water, in straight runs that join head to tail.
  [[nodiscard]] std::vector<Edge> shore() const;

 private:
  Point corner_;
  Point step_;
  std::size_t columns_;
  std::size_t rows_;
  std::vector<std::uint8_t> ground_;  ///< By row, within a border of ground one cell wide.
};

}  // namespace sonde::plane
