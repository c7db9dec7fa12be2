#pragma once

#include <optional>
#include <vector>

#include "sonde/scenarios/common/lattice.h"

namespace sonde {

/// Sensors that read all along a move, and not only on arrival.
struct Camera {
  /// The site of each cell of the course, if it has one.
  std::vector<std::optional<Site>> sites;
  double width_m = 0;

  /// The cells with sites whose middles are in the strip along a move, but for those level with its
  /// start.
  [[nodiscard]] std::vector<Site> cells_seen(const Lattice& cells, Point from, Point to) const;
};

}  // namespace sonde
