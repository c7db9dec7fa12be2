#pragma once

#include <span>

#include "sonde/scenarios/common/lattice.h"
#include "sonde/scenarios/common/sea_chart.h"
#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// Gives the scenario a map of the seabed and the obstacles in an area, with some of its sites.
/// That and its places move from the plane to lon,lat, or to the chart's own x,y if it has no place
/// on the globe.
void add_sea_map(Scenario& scenario, const SeaChart& chart, const Obstacles& obstacles,
                 const Lattice& area, std::span<const Site> sites);

}  // namespace sonde
