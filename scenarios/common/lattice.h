#pragma once

#include <cstddef>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// Sites in equal rows and columns on a plane, row after row from the south-west.
struct Lattice {
  Point first;
  double spacing = 1;
  std::size_t columns = 1;
  std::size_t rows = 1;

  [[nodiscard]] std::size_t size() const { return columns * rows; }
  [[nodiscard]] Point position(Site site) const;
  [[nodiscard]] Site nearest(Point point) const;

  /// An attribute's value at a point, by bilinear interpolation. It is level beyond the edges.
  [[nodiscard]] std::vector<Term> blend(Attribute attribute, Point point) const;

  /// With these sites, named by their cells east and north of `origin`: "e3s2".
  [[nodiscard]] Domain domain(Point origin) const;
};

/// Whether it makes sense to blend the attribute's values.
[[nodiscard]] inline bool is_continuous(const Domain& domain, Attribute attribute) {
  const AttributeTraits& traits = domain.traits[index(attribute)];
  return traits.type == ValueType::real && !traits.whole;
}

}  // namespace sonde
