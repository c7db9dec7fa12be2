#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/core/map.h"
#include "sonde/core/names.h"
#include "sonde/core/options.h"
#include "sonde/core/value.h"
#include "sonde/sim/mission/gauge.h"
#include "sonde/sim/mission/motion.h"
#include "sonde/sim/mission/vehicle.h"
#include "sonde/sim/query/function.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

class Belief;
class WayHome;
struct Problem;
struct Truth;

/// Where a mission happens. It is data: a scenario never plans or estimates.
struct Scenario {
  std::shared_ptr<const Domain> domain;

  Names places{"place"};
  std::vector<Point> coordinates;  ///< Of each place as the user gave it: x,y or lon,lat.
  bool geographic = false;         ///< Whether `coordinates` are lon,lat.
  std::optional<Map> map;          ///< Left out, map_of_points().

  std::shared_ptr<const Vehicle> vehicle;
  VehicleState start;
  std::shared_ptr<const WayHome> home;      ///< Null unless it must end at a base; see ration().
  MotionFactory motion = motion_by_chance;  ///< With the errors that `vehicle` allows for.
  /// What a chance of failure assumes here, and which losses it leaves out, as sentences.
  std::string risk_assumptions;
  /// The keys of `[truth.vehicle]`, and the motion with those errors in place of the assumed ones.
  std::vector<Option> error_options;
  std::function<MotionFactory(const Options&)> motion_with;
  /// If the vehicle's risks or readings depend on the model, this adapts a copy of the scenario.
  std::function<void(const Belief& model, Scenario& copy)> allow_for;

  std::vector<Reading> known;  ///< What is known before the first move.
  std::vector<ScenarioFunction> functions;
  /// What results record besides the score, if anything. It is called once for each case.
  std::function<std::vector<Gauges>(const Problem&)> gauges;
  /// A planner may aim the sensors at any unit vector over the first so many sites; see Decision.
  std::size_t aimable_sites = 0;

  /// If the scenario has real values, the worlds of a study whose `[truth]` names none. It gets the
  /// model's domain. See one_world().
  std::function<Truth(const std::shared_ptr<const Domain>&)> default_truth;
  Value default_model;  ///< Stands for `[model]` in a study that has none.
  Value default_query;  ///< Fills in a `[query]` that has no `of`.
  /// The kinds of planner that are made for that query. A study that asks it and names no planner
  /// gets the first that applies.
  std::vector<std::string> specialists;
};

/// A point for each place and site that has a position. In lon,lat, a site has one only if it is
/// also a place.
[[nodiscard]] Map map_of_points(const Scenario& scenario);

/// The map that results show. Throws std::invalid_argument if the scenario's own is malformed.
[[nodiscard]] Map map_of(const Scenario& scenario);

}  // namespace sonde
