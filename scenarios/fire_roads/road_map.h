#pragma once

#include <optional>
#include <vector>

#include "sonde/core/names.h"
#include "sonde/core/options.h"
#include "sonde/core/positions.h"
#include "sonde/scenarios/fire_roads/road_network.h"

namespace sonde {

/// A network with its user's ids and positions, and what is known of its roads.
struct RoadMap {
  RoadNetwork network;
  Names junctions{"junction"};
  Names roads{"road"};
  Positions positions;                             ///< Of each junction.
  std::vector<std::optional<bool>> known_blocked;  ///< Of each road; empty if unknown.
};

/// Reads the settings `nodes`, `roads`, `columns`, `exits`, `blocked` and `open`.
/// With neither file it gives the thesis map. Throws InputError.
[[nodiscard]] RoadMap read_road_map(const Options& options);

}  // namespace sonde
