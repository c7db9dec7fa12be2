#include "sonde/models/built_in.h"

#include "sonde/models/acygp/belief/acygp.h"
#include "sonde/models/bandit/models.h"
#include "sonde/models/graph_field/graph_field.h"
#include "sonde/models/sources/source_model.h"
#include "sonde/models/table/table_model.h"

namespace sonde {

void add_built_in_models(Registry& registry) {
  registry.models.add(acygp_model());
  registry.models.add(graph_field_model());
  registry.models.add(table_model());
  registry.models.add(linear_model());
  registry.models.add(grid_field_model());
  registry.models.add(sources_model());
}

}  // namespace sonde
