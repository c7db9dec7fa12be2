#pragma once

#include <memory>

#include "sonde/sim/mission/budget.h"
#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"

namespace sonde {

/// Whether a search could only compare fixed routes, on drawn outcomes, where no route is needed:
/// any move can follow any other, readings are real and noisy, the belief lists its worlds, and
/// there are more routes than rollouts. The first move of a good fixed route is then a poor choice.
[[nodiscard]] bool suits_stepwise(const Problem& problem, const Effort& effort);

/// Looks one move ahead. For the chance of naming the answer, which one weak reading
/// seldom changes, it seeks information about it until the last move.
[[nodiscard]] std::unique_ptr<Planner> make_stepwise(std::unique_ptr<Planner> greedy);

}  // namespace sonde
