#pragma once

#include <span>

#include "sonde/sim/query/expression/program.h"

namespace sonde {

/// What can be proved of a program, one instruction at a time. `attributes` are their ranges.
[[nodiscard]] Trend trend_of(const Program& program, std::span<const ValueRange> attributes);

}  // namespace sonde
