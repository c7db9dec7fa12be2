#include "sonde/scenarios/built_in.h"

#include "sonde/scenarios/areas/areas.h"
#include "sonde/scenarios/bandit/bandit.h"
#include "sonde/scenarios/fire_roads/fire_roads.h"
#include "sonde/scenarios/graph/graph.h"
#include "sonde/scenarios/harbor/harbor.h"
#include "sonde/scenarios/lunar_ice/lunar_ice.h"
#include "sonde/scenarios/reef/reef.h"
#include "sonde/scenarios/seep_field/seep_field.h"
#include "sonde/scenarios/sources/sources.h"
#include "sonde/scenarios/survey/survey.h"

namespace sonde {

void add_built_in_scenarios(Registry& registry) {
  registry.scenarios.add(bandit_scenario());
  registry.scenarios.add(fire_roads_scenario());
  registry.scenarios.add(graph_scenario());
  registry.scenarios.add(harbor_scenario());
  registry.scenarios.add(lunar_ice_scenario());
  registry.scenarios.add(reef_scenario());
  registry.scenarios.add(seep_field_scenario());
  registry.scenarios.add(sources_scenario());
  registry.scenarios.add(survey_scenario());
  registry.scenarios.add(areas_scenario());
  registry.scenarios.add(vortex_scenario());
}

}  // namespace sonde
