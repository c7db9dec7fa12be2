#include "sonde/scenarios/reef/reef.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "sonde/scenarios/common/drifting_vehicle.h"
#include "sonde/scenarios/common/sea_map.h"
#include "sonde/scenarios/reef/seabed.h"
#include "sonde/scenarios/reef/starter.h"
#include "sonde/sim/query/make_query.h"

namespace sonde {
namespace {

/// An attribute of the default model. Its latent mean is linear in depth.
struct ReefTrait {
  const char* name;
  const char* type;
  double at_surface;
  double per_metre;
  double sd;
  double length;
};

constexpr std::array<ReefTrait, 4> reef_traits{{{"cover", "normal", 45, -0.5, 10, 150},
                                                {"coral", "binary", 3, -0.1, 2, 150},
                                                {"species", "binary", -28, 0.3, 8, 150},
                                                {"bleached", "binary", -3, -0.1, 3, 300}}};

/// Of the attributes that are sensed. There is none if one of them is the user's own.
Value default_reef_model(const Names& sensed) {
  Value::List attributes;
  Value::List edges;
  for (const std::string& name : sensed.all()) {
    const auto* trait = std::ranges::find(reef_traits, name, &ReefTrait::name);
    if (trait == reef_traits.end()) {
      return {};
    }
    attributes.emplace_back(Value::Map{{"name", name},
                                       {"type", trait->type},
                                       {"mean", trait->at_surface},
                                       {"sd", trait->sd},
                                       {"length", trait->length}});
    edges.emplace_back(Value::Map{{"from", "depth"}, {"to", name}, {"weight", trait->per_metre}});
  }
  return Value::Map{{"kind", "acygp"}, {"attribute", attributes}, {"edge", edges}};
}

std::vector<Option> reef_options() {
  using enum OptionType;
  std::vector<Option> options{
      {.name = "seed",
       .type = integer,
       .help = "picks the made-up reef, if there is no 'bathymetry'",
       .fallback = 1,
       .least = 0},
      {.name = "shallowest",
       .type = number,
       .help = "a seabed no deeper than this is an obstacle, in m",
       .fallback = 5.0,
       .least = 0,
       .most = 11'000},
      {.name = "steepest",
       .type = number,
       .help = "a seabed steeper than this is an obstacle, in degrees",
       .fallback = 40.0,
       .above = 0,
       .most = 90},
      {.name = "footprint",
       .type = number,
       .help = "the width of the strip that a move reads, in m; at 0, the cells on its track",
       .fallback = 0.0,
       .least = 0,
       .most = 1e6}};
  std::ranges::move(SeaChart::options(), std::back_inserter(options));
  const Navigation usual{.moves = 10, .step = 150, .errors = {.walk = 0.05}};
  std::ranges::move(usual.options(), std::back_inserter(options));
  std::ranges::find(options, "drift_sd", &Option::name)->fallback = 0.02;
  Option& sensor = options.emplace_back(SiteSensors::option());
  sensor.help = "a table [[scenario.sensor]] for each; all read every cell under the footprint";
  sensor.required = false;
  sensor.fallback = Value::Map{{"attribute", "cover"}, {"noise", 5.0}};
  return options;
}

/// The cells that are under water.
struct ReefSites {
  Domain domain;
  std::vector<Site> all;
  std::vector<std::optional<Site>> of_cell;
};

ReefSites reef_sites(const Course& course, const SeaChart& chart) {
  ReefSites sites{.of_cell = std::vector<std::optional<Site>>(course.places.size())};
  std::vector<double> east;
  std::vector<double> north;
  std::vector<double> depths;
  for (std::uint32_t cell = 0; cell < course.places.size(); ++cell) {
    const Point at = course.places[cell];
    if (const double depth = chart.depth_at(at); depth > 0) {
      sites.of_cell[cell] =
          sites.all.emplace_back(Site{sites.domain.sites.add(course.names[cell])});
      sites.domain.positions.push_back(at);
      east.push_back(at.x - course.sites.first.x);
      north.push_back(at.y - course.sites.first.y);
      depths.push_back(depth);
    }
  }
  sites.domain.columns = {
      {"depth", std::move(depths)}, {"east", std::move(east)}, {"north", std::move(north)}};
  return sites;
}

void check_reef_start(const Options& options, const Navigation& navigation, const SeaChart& chart,
                      const SeaChart& hazards) {
  const double depth = options.number("shallowest");
  std::optional<std::string> fault = chart.fault_of_start(depth, navigation);
  if (!fault && hazards.fault_of_start(depth, navigation)) {
    fault = fmt::format("at a slope over the 'steepest', {} degrees", options.number("steepest"));
  }
  if (fault) {
    options.fail("start",
                 fmt::format("the middle of the cell that holds the 'start' is {}", *fault));
  }
}

Scenario make_reef(const Options& options) {
  if (options.has("obstacles") && !options.has("bathymetry")) {
    options.fail("obstacles", "a reef needs depths; give a 'bathymetry' with the 'obstacles'");
  }
  const Navigation navigation = Navigation::read(options);
  SeaChart chart = SeaChart::read(options, [&] {
    return fringing_reef(Key{.low = static_cast<std::uint64_t>(options.integer("seed"))});
  });
  const Course course =
      grid_course(navigation, chart.start, chart.projection.least, chart.projection.most);
  chart.start = course.places[index(course.start)];
  const auto hazards = std::make_shared<SeaChart>(chart);
  hazards->elevation = with_walls_raised(*chart.elevation, options.number("steepest"));
  check_reef_start(options, navigation, chart, *hazards);

  ReefSites sites = reef_sites(course, chart);
  const auto domain = std::make_shared<Domain>(std::move(sites.domain));
  const SiteSensors sensors(options, *domain);
  Scenario scenario{.domain = domain,
                    .default_model = default_reef_model(domain->attributes),
                    .default_query = Value::Map{{"of", query_for({&domain->attributes[0], 1})}}};
  const double depth = options.number("shallowest");
  add_drifting_vehicle(
      scenario, navigation, course, sensors,
      [hazards, depth](double deeper) { return hazards->obstacles(depth + deeper); },
      Camera{std::move(sites.of_cell), options.number("footprint")});
  add_sea_map(scenario, chart, hazards->obstacles(depth), course.sites, sites.all);
  if (!chart.own && scenario.map) {
    scenario.map->units.by_quantity["cover"] = "%";
  }
  return scenario;
}

}  // namespace

ScenarioKind reef_scenario() {
  return {.name = "reef",
          .help = "a camera in a current surveys coral, on a made-up reef or your bathymetry",
          .options = reef_options(),
          .starter = std::string(reef_starter),
          .make = make_reef};
}

}  // namespace sonde
