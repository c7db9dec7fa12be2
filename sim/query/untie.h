#pragma once

#include "sonde/sim/query/function.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// Worlds that stem from one particle share its numbers, which would pass for values that have a
/// chance of their own. This spreads each such tie over the gap between its neighbours. It leaves
/// whole numbers, values of which the belief is certain, and ties too heavy to be one particle's.
/// `answers` are those of `bank`, which was drawn from `belief`.
[[nodiscard]] Answers untied(Answers answers, const Bank& bank, const Belief& belief, Arena& arena);

/// Whether some worlds have so many different numbers, not all whole, that they stand for a
/// density.
[[nodiscard]] bool looks_continuous(const Column& part, Arena& arena);

}  // namespace sonde
