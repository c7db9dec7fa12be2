#include "sonde/scenarios/reef/camera.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sonde {

Camera::Camera(const Lattice& cells, std::vector<std::optional<Site>> sites, SiteSensors sensors,
               double width_m)
    : cells_(cells),
      sites_(std::move(sites)),
      sensors_(std::move(sensors)),
      width_m_(width_m),
      probes_(9 * cells.size()) {}

std::span<const Probe> Camera::probes(Place from, Place to) const {
  const Point here = cells_.position(static_cast<Site>(from));
  const Point there = cells_.position(static_cast<Site>(to));
  const auto way = [](double a, double b) -> std::size_t { return b < a ? 0 : b == a ? 1 : 2; };
  return probes_.at(9 * index(from) + 3 * way(here.x, there.x) + way(here.y, there.y),
                    [&] { return list_probes(here, there); });
}

std::vector<Probe> Camera::list_probes(Point from, Point to) const {
  const double length = distance(from, to);
  const Point ahead{(to.x - from.x) / length, (to.y - from.y) / length};
  const double slack = 1e-6 * cells_.spacing;
  const double reach = width_m_ / 2 + slack;
  const std::size_t first =
      index(cells_.nearest({std::min(from.x, to.x) - reach, std::min(from.y, to.y) - reach}));
  const std::size_t last =
      index(cells_.nearest({std::max(from.x, to.x) + reach, std::max(from.y, to.y) + reach}));
  std::vector<Probe> probes;
  for (std::size_t cell = first; cell <= last; ++cell) {
    const Point at = cells_.position(static_cast<Site>(cell));
    const double along = (at.x - from.x) * ahead.x + (at.y - from.y) * ahead.y;
    const double aside = (at.y - from.y) * ahead.x - (at.x - from.x) * ahead.y;
    if (sites_[cell] && along > slack && along <= length + slack && std::abs(aside) <= reach) {
      std::ranges::copy(sensors_.at(static_cast<Place>(*sites_[cell])), std::back_inserter(probes));
    }
  }
  return probes;
}

}  // namespace sonde
