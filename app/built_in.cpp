#include "sonde/app/built_in.h"

#include "sonde/models/built_in.h"
#include "sonde/planners/built_in.h"
#include "sonde/scenarios/built_in.h"

namespace sonde {

Registry built_in_registry() {
  Registry registry;
  add_built_in_scenarios(registry);
  add_built_in_models(registry);
  add_built_in_planners(registry);
  return registry;
}

}  // namespace sonde
