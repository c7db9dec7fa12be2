#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sonde/planners/qdas_steps.h"
#include "sonde/sim/registry.h"

namespace sonde {

/// The thesis's planner (Algorithms 1 to 3): before each move, a tree search over fixed routes.
[[nodiscard]] PlannerKind qdas_planner();

/// `qdas` with some steps replaced, as a kind of its own that has all the same options.
///
///     registry.planners.add(qdas_variant("mine", "qdas with my rollouts", {.rollout = mine}));
[[nodiscard]] PlannerKind qdas_variant(std::string name, std::string help, QdasSteps steps);

/// The same, for steps that depend on further options or on the problem. See PlannerKind::make.
[[nodiscard]] PlannerKind qdas_variant(
    std::string name, std::string help, const std::vector<Option>& options,
    std::function<QdasSteps(const Options&, const Problem&)> make_steps);

/// The same search, for information about every attribute at every site. It ignores the query.
[[nodiscard]] PlannerKind info_max_planner();

}  // namespace sonde
