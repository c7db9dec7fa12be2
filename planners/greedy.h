#pragma once

#include <optional>

#include "sonde/sim/query/forecaster.h"
#include "sonde/sim/registry.h"

namespace sonde {

/// If `seconds` run out, it takes the best of the moves that it has tried.
[[nodiscard]] PlannerFactory make_greedy(const Problem& problem, const Sampling& sampling,
                                         std::optional<double> seconds = {});

[[nodiscard]] PlannerKind greedy_planner();

}  // namespace sonde
