#pragma once

#include <vector>

#include "sonde/sim/world/reading.h"

namespace sonde {

/// A two-way road. Its position in the network is its site.
struct Road {
  Place from{};
  Place to{};
};

struct RoadNetwork {
  std::size_t junctions = 0;
  std::vector<Road> roads;
  std::vector<Place> exits;
};

/// The one attribute of a road.
inline constexpr Attribute blocked{0};

}  // namespace sonde
