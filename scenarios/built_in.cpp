#include "sonde/scenarios/built_in.h"

#include "sonde/scenarios/fire_roads/fire_roads.h"

namespace sonde {

void add_built_in_scenarios(Registry& registry) { registry.scenarios.add(fire_roads_scenario()); }

}  // namespace sonde
