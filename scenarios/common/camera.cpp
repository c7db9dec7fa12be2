#include "sonde/scenarios/common/camera.h"

#include <algorithm>
#include <cmath>

namespace sonde {

std::vector<Site> Camera::cells_seen(const Lattice& cells, Point from, Point to) const {
  const double length = distance(from, to);
  const Point ahead{(to.x - from.x) / length, (to.y - from.y) / length};
  const double slack = 1e-6 * cells.spacing;
  const double reach = width_m / 2 + slack;
  const std::size_t first =
      index(cells.nearest({std::min(from.x, to.x) - reach, std::min(from.y, to.y) - reach}));
  const std::size_t last =
      index(cells.nearest({std::max(from.x, to.x) + reach, std::max(from.y, to.y) + reach}));
  std::vector<Site> seen;
  for (std::size_t cell = first; cell <= last; ++cell) {
    const Point at = cells.position(static_cast<Site>(cell));
    const double along = (at.x - from.x) * ahead.x + (at.y - from.y) * ahead.y;
    const double aside = (at.y - from.y) * ahead.x - (at.x - from.x) * ahead.y;
    if (sites[cell] && along > slack && along <= length + slack && std::abs(aside) <= reach) {
      seen.push_back(static_cast<Site>(cell));
    }
  }
  return seen;
}

}  // namespace sonde
