#include "sonde/scenarios/harbor/harbor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "sonde/scenarios/common/drifting_vehicle.h"
#include "sonde/scenarios/harbor/harbor_map.h"
#include "sonde/scenarios/harbor/starter.h"

namespace sonde {
namespace {

std::vector<Option> declared_options() {
  std::vector<Option> options = SeaChart::options();
  options.push_back({.name = "depth",
                     .type = OptionType::number,
                     .help = "of the vehicle, in m; a seabed no deeper than this is an obstacle",
                     .fallback = 15.0,
                     .least = 0,
                     .most = 11'000});
  std::ranges::move(Navigation().options(), std::back_inserter(options));
  Option& sensor = options.emplace_back(SiteSensors::option());
  sensor.required = false;
  sensor.fallback = Value::Map{{"attribute", "temperature"}, {"noise", 0.01}};
  return options;
}

void check_start(const Options& options, const SeaChart& chart, const Navigation& navigation) {
  const double depth = options.number("depth") + navigation.keel_clearance - navigation.errors.tide;
  const Obstacles obstacles = chart.obstacles(depth);
  if (!obstacles.hit(chart.start, chart.start, navigation.clearance)) {
    return;
  }
  const double water = chart.depth_at(chart.start);
  const std::string cause =
      !obstacles.hit(chart.start, chart.start)
          ? fmt::format("within the 'clearance' of {} m of an obstacle", navigation.clearance)
      : water <= depth ? fmt::format(
                             "on ground: the water there is {:.1f} m deep, and the vehicle "
                             "needs over {} m",
                             water, depth)
      : chart.elevation && std::isnan(water) ? "where the bathymetry has no data"
                                             : "on an obstacle";
  const bool given = chart.waypoints.empty();
  options.fail(given ? "start" : "waypoints",
               fmt::format("{} is {}", given ? "the 'start'" : "the first waypoint", cause));
}

std::vector<KnownColumn> known_columns(const Domain& domain, const SeaChart& chart) {
  std::vector<double> east;
  std::vector<double> north;
  std::vector<double> depth;
  for (const Point site : domain.positions) {
    east.push_back(site.x - chart.start.x);
    north.push_back(site.y - chart.start.y);
    depth.push_back(chart.depth_at(site));
  }
  std::vector<KnownColumn> columns{{"east", std::move(east)}, {"north", std::move(north)}};
  if (chart.elevation) {
    columns.push_back({"depth", std::move(depth)});
  }
  return columns;
}

/// The thesis's. Waypoints may span so many of its lengths that the model would be slow to set up.
Value default_model(const Course& course) {
  const Lattice& sites = course.sites;
  const double span = sites.spacing * static_cast<double>(std::max(sites.columns, sites.rows));
  const Value::Map temperature{{"name", "temperature"},
                               {"type", "normal"},
                               {"mean", 16.0},
                               {"sd", std::sqrt(1.25)},
                               {"length", std::max(200.0, course.fixed ? span / 6 : 0)}};
  return Value::Map{{"kind", "acygp"}, {"attribute", Value::List{Value(temperature)}}};
}

Scenario make_scenario(const Options& options) {
  const Navigation navigation = Navigation::read(options);
  const auto chart = std::make_shared<const SeaChart>(SeaChart::read(options));
  check_start(options, *chart, navigation);
  const Course course = chart->waypoints.empty()
                            ? compass_course(navigation, chart->start, chart->projection.least,
                                             chart->projection.most)
                            : waypoint_course(navigation, chart->waypoints);
  auto domain = std::make_shared<Domain>(course.domain());
  domain->columns = known_columns(*domain, *chart);
  const SiteSensors sensors(options, *domain);

  Scenario scenario{.domain = domain};
  if (domain->attributes.size() == 1 && domain->attributes.find("temperature")) {
    scenario.default_model = default_model(course);
  }
  const bool warmth = !course.fixed && domain->attributes.find("temperature");
  scenario.default_query = Value::Map{
      {"of", warmth ? "sum(max(temperature - 12.5, 0) where visited)" : "count(visited)"}};
  const double depth = options.number("depth");
  add_drifting_vehicle(scenario, navigation, course, sensors,
                       [chart, depth](double deeper) { return chart->obstacles(depth + deeper); });
  add_harbor_map(scenario, *chart, chart->obstacles(depth), course.sites);
  return scenario;
}

}  // namespace

ScenarioKind harbor_scenario() {
  return {.name = "harbor",
          .help = "a vehicle that strays from its plan samples among ledges, or on your bathymetry",
          .options = declared_options(),
          .starter = std::string(harbor_starter),
          .make = make_scenario};
}

}  // namespace sonde
