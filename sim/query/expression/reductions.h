#pragma once

#include "sonde/sim/query/expression/world_block.h"

namespace sonde {

// Each gives a column for the block, and leaves nothing else in its arena.

/// Whether the loop's value is true at any site.
[[nodiscard]] const Word* reduce_flags(WorldBlock& block, const SiteLoop& loop);

/// Any reduction that gives a number or a site.
[[nodiscard]] const float* reduce_numbers(WorldBlock& block, Operator op, const SiteLoop& loop);

}  // namespace sonde
