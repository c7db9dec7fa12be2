#pragma once

#include <vector>

#include "sonde/models/acygp/structure/fitted_families.h"
#include "sonde/models/acygp/structure/search.h"

namespace sonde {

/// The best graphs, by A* or A*BC (thesis sections 6.5 and 6.6).
[[nodiscard]] std::vector<ScoredGraph> exact_search(const Constraints& constraints,
                                                    FittedFamilies& families,
                                                    const SearchOptions& options);

}  // namespace sonde
