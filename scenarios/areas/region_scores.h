#pragma once

#include <memory>
#include <vector>

#include "sonde/sim/mission/scenario.h"
#include "sonde/sim/query/regions/region_set.h"

namespace sonde {

[[nodiscard]] std::vector<FunctionSignature> region_signatures();

/// Gives the scenario those functions, and the gauges `recall` and `precision`.
void score_regions(const std::shared_ptr<const RegionSet>& regions, Scenario& scenario);

}  // namespace sonde
