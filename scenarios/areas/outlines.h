#pragma once

#include <vector>

#include "sonde/sim/mission/scenario.h"
#include "sonde/sim/query/regions/region_set.h"

namespace sonde {

/// Regions with their sites, and no patterns yet. None is empty.
struct Outlines {
  std::vector<RegionSet::Member> regions;
  std::vector<Shape> shapes;  ///< For the map, if they have any.
};

/// From `window` and `stride`, `polygons` or `group`. Windows start half a `cell` before the first
/// site. Throws InputError.
[[nodiscard]] Outlines read_outlines(const Options& options, const Scenario& scenario, double cell);

}  // namespace sonde
