#pragma once

#include <vector>

#include "sonde/sim/mission/problem.h"

namespace sonde {

/// `accuracy`, `recall` and `precision`, if the model is a SourceSearch. A true source is a cell
/// whose signal is at least `threshold`.
[[nodiscard]] std::vector<Gauges> source_gauges(const Problem& problem, float threshold);

}  // namespace sonde
