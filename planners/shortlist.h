#pragma once

#include <cstddef>
#include <functional>

#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"

namespace sonde {

/// No search can compare more moves from one place than this.
inline constexpr std::size_t most_moves_compared = 8192;

/// The planner that `make` makes. If the first move has more than `most_moves_compared` choices,
/// then wherever there are so many the planner is shown only the moves to a few hundred places.
/// They are spread evenly over the map, and over the sites that the query reads.
[[nodiscard]] PlannerFactory with_shortlist(
    const Problem& problem, const std::function<PlannerFactory(const Problem&)>& make);

}  // namespace sonde
