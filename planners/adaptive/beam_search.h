#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "sonde/sim/mission/budget.h"
#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"
#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// Whether so many `probes` are in reach that a search over policies would spend its time on
/// weighing them, and the map is very large or the score is a plain sum over visits to a normal
/// field.
[[nodiscard]] bool suits_beam_search(const Problem& problem, std::size_t probes);

/// Lengthens the most promising routes a move at a time, up to `horizon` moves, before each move.
/// A rollout is one move tried.
[[nodiscard]] std::unique_ptr<Planner> make_beam_search(const Problem& problem,
                                                        const Effort& effort,
                                                        const Sampling& sampling,
                                                        std::uint32_t horizon);

}  // namespace sonde
