#pragma once

#include "sonde/sim/query/forecaster.h"
#include "sonde/sim/registry.h"

namespace sonde {

[[nodiscard]] PlannerFactory make_greedy(const Problem& problem, const Sampling& sampling);

[[nodiscard]] PlannerKind greedy_planner();

}  // namespace sonde
