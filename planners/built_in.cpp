#include "sonde/planners/built_in.h"

#include "sonde/planners/adaptive/adaptive.h"
#include "sonde/planners/design/rules.h"
#include "sonde/planners/exact.h"
#include "sonde/planners/greedy.h"
#include "sonde/planners/lawnmower/lawnmower.h"
#include "sonde/planners/patterns/region_planners.h"
#include "sonde/planners/pomcp.h"
#include "sonde/planners/qdas.h"
#include "sonde/planners/random.h"
#include "sonde/planners/region_sensing/region_sensing.h"
#include "sonde/planners/route.h"
#include "sonde/planners/sampling/samplers.h"

namespace sonde {

void add_built_in_planners(Registry& registry) {
  registry.planners.add(adaptive_planner());
  registry.planners.add(qdas_planner());
  registry.planners.add(info_max_planner());
  registry.planners.add(pomcp_planner());
  registry.planners.add(greedy_planner());
  registry.planners.add(lawnmower_planner());
  registry.planners.add(random_planner());
  registry.planners.add(route_planner());
  registry.planners.add(exact_planner());
  registry.planners.add(sigma_optimal_planner());
  registry.planners.add(v_optimal_planner());
  registry.planners.add(d_optimal_planner());
  registry.planners.add(mutual_information_planner());
  registry.planners.add(uncertainty_planner());
  registry.planners.add(expected_error_planner());
  registry.planners.add(ucb_planner());
  registry.planners.add(sopt_planner());
  registry.planners.add(area_search_planner());
  registry.planners.add(pattern_search_planner());
  registry.planners.add(thompson_planner());
  registry.planners.add(conjugate_planner());
  registry.planners.add(exploit_planner());
  registry.planners.add(region_index_planner());
  registry.planners.add(cass_planner());
  registry.planners.add(point_sensing_planner());
  registry.planners.add(compressive_planner());
}

}  // namespace sonde
