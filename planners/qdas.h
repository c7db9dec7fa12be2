#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// The thesis's planner (Algorithms 1 to 3): before each move, a tree search over fixed routes.
[[nodiscard]] PlannerKind qdas_planner();

/// The same search, for information about every attribute at every site. It ignores the query.
[[nodiscard]] PlannerKind info_max_planner();

}  // namespace sonde
