#pragma once

#include <vector>

#include "sonde/sim/query/regions/region_watch.h"
#include "sonde/sim/registry.h"

namespace sonde {

/// Active area search (Ma, Garnett and Schneider, 2014).
[[nodiscard]] PlannerKind area_search_planner();

/// Active pointillistic pattern search (Ma, Sutherland, Garnett and Schneider, 2015).
[[nodiscard]] PlannerKind pattern_search_planner();

/// Throws InputError unless the problem has regions and a wholly normal model.
[[nodiscard]] RegionWatch watch_for(const Problem& problem, const Options& options, bool sampled);

/// The moves to sites from which no reading is awaited, or all moves if there are none.
[[nodiscard]] std::vector<const Move*> unclaimed_moves(const Situation& situation, Arena& arena);

}  // namespace sonde
