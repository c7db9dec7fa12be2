#pragma once

#include <memory>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/core/names.h"
#include "sonde/core/value.h"
#include "sonde/sim/mission/vehicle.h"
#include "sonde/sim/query/function.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// Where a mission happens. It is data: a scenario never plans or estimates.
struct Scenario {
  std::shared_ptr<const Domain> domain;

  Names places{"place"};
  std::vector<Point> coordinates;  ///< Of each place as the user gave it: x,y or lon,lat.
  bool geographic = false;         ///< Whether `coordinates` are lon,lat.

  std::shared_ptr<const Vehicle> vehicle;
  VehicleState start;

  std::vector<Reading> known;  ///< What is known before the first move.
  std::vector<ScenarioFunction> functions;

  Value default_model;  ///< Stands for `[model]` in a study that has none.
  Value default_query;  ///< Fills in a `[query]` that has no `of`.
};

}  // namespace sonde
