#pragma once

#include "sonde/scenarios/common/lattice.h"
#include "sonde/scenarios/harbor/sea_chart.h"
#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// Gives the scenario a map of the seabed and the obstacles around its sites. That and its places
/// move from the plane to lon,lat, or to the chart's own x,y if it has no place on the globe.
void add_harbor_map(Scenario& scenario, const SeaChart& chart, const Obstacles& obstacles,
                    const Lattice& sites);

}  // namespace sonde
