#pragma once

#include <cstddef>
#include <memory>

#include "sonde/sim/mission/budget.h"
#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"
#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// Whether the score is a plain sum over the sites visited in a normal field, with so many `probes`
/// in reach that a search over policies would spend its time on weighing them.
[[nodiscard]] bool suits_beam_search(const Problem& problem, std::size_t probes);

/// Lengthens the most promising routes a move at a time, before each move. A rollout is one move
/// tried.
[[nodiscard]] std::unique_ptr<Planner> make_beam_search(const Problem& problem,
                                                        const Effort& effort,
                                                        const Sampling& sampling);

}  // namespace sonde
