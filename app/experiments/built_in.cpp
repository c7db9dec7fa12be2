#include "sonde/app/experiments/built_in.h"

#include "sonde/app/experiments/acygp/experiments.h"
#include "sonde/app/experiments/areas.h"
#include "sonde/app/experiments/bandits.h"
#include "sonde/app/experiments/fire_roads.h"
#include "sonde/app/experiments/graphs.h"
#include "sonde/app/experiments/harbor.h"
#include "sonde/app/experiments/region_sensing.h"
#include "sonde/app/experiments/seep_missions.h"
#include "sonde/app/experiments/seep_prediction.h"

namespace sonde {

Catalogue<Experiment> built_in_experiments() {
  Catalogue<Experiment> all("experiment");
  all.add(seep_depth_range_experiment());
  all.add(seep_search_experiment());
  all.add(seep_noisy_search_experiment());
  all.add(fire_escape_experiment());
  all.add(fire_response_experiment());
  all.add(harbor_bounds_experiment());
  all.add(harbor_validation_experiment());
  all.add(harbor_surrounded_experiment());
  all.add(synthetic_experiment());
  all.add(jura_experiment());
  all.add(exchange_experiment());
  all.add(andromeda_experiment());
  all.add(seep_prediction_experiment());
  all.add(structure_search_experiment());
  all.add(region_sensing_experiment());
  all.add(region_budget_experiment());
  all.add(region_satellite_experiment());
  all.add(bandit_linear_experiment());
  all.add(bandit_grid_experiment());
  all.add(conjugate_covariance_experiment());
  for (Experiment& experiment : graph_experiments()) {
    all.add(std::move(experiment));
  }
  all.add(area_search_experiment());
  all.add(area_vortex_experiment());
  all.add(area_soil_experiment());
  return all;
}

}  // namespace sonde
