#pragma once

#include <vector>

#include "sonde/models/acygp/structure/fitted_families.h"
#include "sonde/models/acygp/structure/search.h"

namespace sonde {

/// The best graphs that a local search meets. Each step adds, drops or reverses the edge that gives
/// the best graph not visited before, even if that is worse than the last.
[[nodiscard]] std::vector<ScoredGraph> tabu_search(const Constraints& constraints,
                                                   FittedFamilies& families,
                                                   const SearchOptions& options);

}  // namespace sonde
