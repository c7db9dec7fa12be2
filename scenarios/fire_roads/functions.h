#pragma once

#include <memory>
#include <span>

#include "sonde/core/names.h"
#include "sonde/scenarios/fire_roads/road_network.h"
#include "sonde/sim/query/function.h"

namespace sonde {

/// Whether open roads, each one visited or `known`, join `from` to an exit.
[[nodiscard]] std::shared_ptr<const QueryFunction> escape_confirmed(const RoadNetwork& network,
                                                                    Place from,
                                                                    std::span<const Site> known);

/// Of the blocked roads that open ones lead to from `base`, the one whose clearing leaves the most
/// junctions with a way out. Ties go to the fewest roads from `base`, then to the later road.
/// With no such road the answer is "none".
[[nodiscard]] std::shared_ptr<const QueryFunction> best_road_to_clear(const RoadNetwork& network,
                                                                      Place base,
                                                                      const Names& road_ids);

}  // namespace sonde
