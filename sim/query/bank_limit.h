#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "sonde/sim/query/sample_grader.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// What one bank may hold: its worlds times values_a_world().
inline constexpr std::size_t most_bank_values = 100'000'000;

/// The room that one drawn world may take, in floats: about its sites times its attributes.
[[nodiscard]] std::size_t values_a_world(const Belief& belief);

/// How many worlds fit in a bank. A planner's default always does, as do as many as are listed.
[[nodiscard]] std::size_t most_worlds(const Belief& belief);

/// The answers of drawn worlds, in `arena`. It draws small banks in turn, so its memory does not
/// grow with worlds times sites.
[[nodiscard]] AnswerSample draw_answers(const QueryFunction& function, const Belief& belief,
                                        std::span<const Site> visited, std::size_t worlds, Key key,
                                        Arena& arena);

/// Runs `job` for each number from `first` up to `end`. Each holds so many worlds of `belief`, and
/// as many run at once as there are cores, and as fit in one bank's room.
void share_among_cores(std::size_t first, std::size_t end, const Belief& belief, std::size_t worlds,
                       const std::function<void(std::size_t)>& job);

}  // namespace sonde
