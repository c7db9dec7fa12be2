#include "sonde/scenarios/common/lattice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sonde {
namespace {

/// A column and a row, which need not be whole.
Point cell_of(const Lattice& lattice, Point point) {
  const auto along = [&](double offset, std::size_t count) {
    return std::clamp(offset / lattice.spacing, 0.0, static_cast<double>(count - 1));
  };
  return {along(point.x - lattice.first.x, lattice.columns),
          along(point.y - lattice.first.y, lattice.rows)};
}

Site site_at(const Lattice& lattice, double column, double row) {
  return Site{static_cast<std::uint32_t>(row * static_cast<double>(lattice.columns) + column)};
}

}  // namespace

Point Lattice::position(Site site) const {
  const std::size_t row = index(site) / columns;
  return {first.x + spacing * static_cast<double>(index(site) % columns),
          first.y + spacing * static_cast<double>(row)};
}

Site Lattice::nearest(Point point) const {
  const Point cell = cell_of(*this, point);
  return site_at(*this, std::round(cell.x), std::round(cell.y));
}

std::vector<Term> Lattice::blend(Attribute attribute, Point point) const {
  const Point cell = cell_of(*this, point);
  std::vector<Term> terms;
  for (const double row : {std::floor(cell.y), std::floor(cell.y) + 1}) {
    for (const double column : {std::floor(cell.x), std::floor(cell.x) + 1}) {
      const double weight = (1 - std::abs(cell.x - column)) * (1 - std::abs(cell.y - row));
      if (weight > 0) {
        terms.push_back({attribute, site_at(*this, column, row), weight});
      }
    }
  }
  return terms;
}

Domain Lattice::domain(Point origin) const {
  Domain domain;
  for (std::uint32_t site = 0; site < size(); ++site) {
    const Point at = position(Site{site});
    const auto east = std::lround((at.x - origin.x) / spacing);
    const auto north = std::lround((at.y - origin.y) / spacing);
    domain.sites.add(fmt::format("{}{}{}{}", east < 0 ? 'w' : 'e', std::abs(east),
                                 north < 0 ? 's' : 'n', std::abs(north)),
                     {});
    domain.positions.push_back(at);
  }
  return domain;
}

}  // namespace sonde
