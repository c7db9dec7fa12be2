#include "sonde/scenarios/harbor/harbor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "sonde/core/geodata/geodata.h"
#include "sonde/scenarios/common/drifting_vehicle.h"
#include "sonde/scenarios/common/sea_map.h"
#include "sonde/scenarios/harbor/ledges.h"
#include "sonde/scenarios/harbor/starter.h"

namespace sonde {
namespace {

std::vector<Option> declared_options() {
  std::vector<Option> options = SeaChart::options();
  using enum OptionType;
  options.insert(
      options.end(),
      {{.name = "ledges",
        .help = "where to add made-up ledges; left out, south-west unless there is a map",
        .choices = {"none", "south-west", "north-east", "all-round"}},
       {.name = "ledge_seed",
        .type = integer,
        .help = "picks the ledges",
        .fallback = 1,
        .least = 0},
       {.name = "waypoints",
        .type = file,
        .help = "your own mission, as CSV, GeoJSON or GPX, in place of 'start' and 'moves'"},
       {.name = "depth",
        .type = number,
        .help = "how deep the vehicle flies, in m; a seabed no deeper than this is an obstacle",
        .fallback = 15.0,
        .least = 0,
        .most = 11'000}});
  std::ranges::move(Navigation().options(), std::back_inserter(options));
  Option& sensor = options.emplace_back(SiteSensors::option());
  sensor.required = false;
  sensor.fallback = Value::Map{{"attribute", "temperature"}, {"noise", 0.01}};
  return options;
}

/// They stand around 0,0 on the made-up seabed, and around the start on any other.
void add_ledges(const Options& options, SeaChart& chart) {
  const std::string sides = options.has("ledges") ? options.text("ledges")
                            : chart.own           ? "none"
                                                  : "south-west";
  if (sides != "none" && !chart.elevation) {
    options.fail("ledges", "made-up 'ledges' need a 'bathymetry' to stand on, or no map at all");
  }
  const Point centre = chart.own ? chart.start : Point{};
  const Key key{.low = static_cast<std::uint64_t>(options.integer("ledge_seed"))};
  if (sides == "south-west" || sides == "all-round") {
    raise_ledges(*chart.elevation, centre, Side::south_west, key);
  }
  if (sides == "north-east" || sides == "all-round") {
    raise_ledges(*chart.elevation, centre, Side::north_east, key);
  }
}

/// Adds the ledges to the chart, and moves its start to any first waypoint.
Course set_course(const Options& options, const Navigation& navigation, SeaChart& chart) {
  const bool fixed = options.has("waypoints");
  const std::vector<Point> waypoints =
      fixed ? read_waypoints(options.file("waypoints"), chart.projection) : std::vector<Point>();
  const Point first = fixed ? waypoints.front() : chart.start;
  chart.start = options.has("start") ? chart.start : first;
  add_ledges(options, chart);
  chart.start = first;
  if (const auto fault = chart.fault_of_start(options.number("depth"), navigation)) {
    options.fail(fixed ? "waypoints" : "start",
                 fmt::format("{} is {}", fixed ? "the first waypoint" : "the 'start'", *fault));
  }
  return fixed ? waypoint_course(navigation, waypoints)
               : compass_course(navigation, first, chart.projection.least, chart.projection.most);
}

/// Few enough of the sites in open water for the seabed to show between them.
std::vector<Site> sites_to_show(const Lattice& lattice, const Obstacles& obstacles) {
  const std::size_t stride = std::max(lattice.columns, lattice.rows) / 20 + 1;
  std::vector<Site> sites;
  for (std::size_t row = stride / 2; row < lattice.rows; row += stride) {
    for (std::size_t column = stride / 2; column < lattice.columns; column += stride) {
      const auto site = static_cast<Site>(row * lattice.columns + column);
      if (const Point point = lattice.position(site); !obstacles.hit(point, point)) {
        sites.push_back(site);
      }
    }
  }
  return sites;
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
  const auto chart =
      std::make_shared<SeaChart>(SeaChart::read(options, open_seabed, !options.has("waypoints")));
  const Course course = set_course(options, navigation, *chart);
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
  const Obstacles obstacles = chart->obstacles(depth);
  add_sea_map(scenario, *chart, obstacles, course.sites, sites_to_show(course.sites, obstacles));
  if (!chart->own && scenario.map) {
    scenario.map->units.by_quantity["temperature"] = "°C";
  }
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
