#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/analysis/estimate.h"
#include "sonde/campaign/study_toml.h"
#include "sonde/models/table/table_model.h"
#include "sonde/scenarios/common/drifting_vehicle.h"

namespace sonde::testing {

inline double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

inline std::vector<Option> sea_options() {
  std::vector<Option> options = Navigation().options();
  options.push_back(SiteSensors::option());
  return options;
}

/// With a thermometer that has this noise.
inline Options sea_settings(std::string_view text, double noise = 0) {
  return {sea_options(), parse_toml("sensor = {attribute = 't', noise = " + std::to_string(noise) +
                                        "}\n" + std::string(text),
                                    "sea.toml")};
}

inline Scenario sea(const Options& options, const Course& course, ObstaclesAt obstacles) {
  Scenario scenario;
  Domain domain = course.domain();
  add_drifting_vehicle(scenario, Navigation::read(options), course, SiteSensors(options, domain),
                       std::move(obstacles));
  domain.traits[0].type = ValueType::real;
  scenario.domain = std::make_shared<const Domain>(std::move(domain));
  return scenario;
}

/// Open water from `west` to `east`, and far to the north and south.
inline ObstaclesAt channel(double west, double east, const std::vector<Shape>& polygons = {}) {
  return [=](double /*deeper*/) { return Obstacles(polygons, {west, -1e5}, {east, 1e5}); };
}

inline Scenario chain(std::string_view settings, const std::vector<Point>& waypoints,
                      ObstaclesAt obstacles) {
  const Options options = sea_settings(settings);
  return sea(options, waypoint_course(Navigation::read(options), waypoints), std::move(obstacles));
}

/// Starts at the origin.
inline Scenario roaming(const Options& options, ObstaclesAt obstacles) {
  return sea(options, compass_course(Navigation::read(options), {}, {-500, -500}, {500, 500}),
             std::move(obstacles));
}

/// A field that is known to be `slope` times x.
inline std::shared_ptr<const Belief> known_slope(const Scenario& scenario, double slope) {
  const Domain& domain = *scenario.domain;
  StoredBank bank(1, {ValueType::real}, domain.sites.size());
  for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
    bank.writable_reals({}, Site{site})[0] = static_cast<float>(slope * domain.positions[site].x);
  }
  return table_belief({std::move(bank), {1}}, scenario.domain);
}

inline Scenario allowing_for(const Belief& model, const Scenario& scenario) {
  Scenario copy = scenario;
  scenario.allow_for(model, copy);
  return copy;
}

inline std::span<const Move> moves_of(const Scenario& scenario, const VehicleState& state) {
  Arena arena;
  return scenario.vehicle->moves(state, arena);
}

/// Takes moves at random until there are none.
inline std::vector<Move> any_route(const Scenario& scenario, Key key = {}) {
  RandomStream random(key);
  std::vector<Move> route;
  for (VehicleState state = scenario.start; !moves_of(scenario, state).empty();) {
    const std::span<const Move> moves = moves_of(scenario, state);
    route.push_back(moves[random.below(moves.size())]);
    state = state.after(route.back());
  }
  return route;
}

inline double charged(const std::vector<Move>& route) {
  double risk = 0;
  for (const Move& move : route) {
    risk += move.risk;
  }
  return risk;
}

/// The mean weight of missions that `fails`, counting the others as 0.
template <class Fails>
Estimate failure_rate(const MotionFactory& make, Luck luck, std::uint64_t missions, Fails fails) {
  RunningMean rate;
  for (std::uint64_t mission = 0; mission < missions; ++mission) {
    const Key key = Key{.low = 1}.child(mission);
    const std::unique_ptr<Motion> motion = make(key.child(0), luck);
    rate.add(fails(*motion, key.child(1)) ? motion->weight() : 0);
  }
  return rate.estimate({0, 10});
}

inline Estimate failure_rate(const Scenario& scenario, const std::vector<Move>& route, Luck luck,
                             std::uint64_t missions) {
  std::vector<Place> places(route.size());
  std::ranges::transform(route, places.begin(), &Move::to);
  return failure_rate(scenario.motion, luck, missions, [&](Motion& motion, Key /*key*/) {
    motion.expect(places);
    VehicleState state = scenario.start;
    for (const Move& move : route) {
      if (motion.fly(state, move).failed) {
        return true;
      }
      state = state.after(move);
    }
    return false;
  });
}

}  // namespace sonde::testing
