#include "sonde/planners/built_in.h"

#include "sonde/planners/random.h"

namespace sonde {

void add_built_in_planners(Registry& registry) { registry.planners.add(random_planner()); }

}  // namespace sonde
