#pragma once

#include <cstddef>
#include <vector>

#include "sonde/sim/query/function.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// On a map of more sites than this, no work for one route may pass over them all.
inline constexpr std::size_t large_map_sites = 5000;

/// What a function looks at in a few drawn worlds, with no site visited or with all.
struct QueryReach {
  std::vector<bool> sites;
  bool reals = false;
};

[[nodiscard]] QueryReach reach_of(const QueryFunction& function, const Belief& belief,
                                  std::size_t worlds = 1, Key key = {});

/// How many sites the function reads if the map is large, and otherwise 0.
[[nodiscard]] std::size_t large_map_reach(const QueryFunction& function, const Belief& belief);

/// How many worlds can be drawn at so many sites in about a second. It is a multiple of 512.
[[nodiscard]] std::size_t affordable_worlds(std::size_t sites);

}  // namespace sonde
