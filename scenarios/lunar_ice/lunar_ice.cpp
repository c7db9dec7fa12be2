#include "sonde/scenarios/lunar_ice/lunar_ice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "sonde/scenarios/lunar_ice/rover.h"
#include "sonde/scenarios/lunar_ice/starter.h"

namespace sonde {
namespace {

std::vector<Option> lunar_options() {
  using enum OptionType;
  const std::vector<Option> position{
      {.name = "x", .type = number, .help = "metres from the pole toward 90 E", .required = true},
      {.name = "y", .type = number, .help = "metres toward longitude 0", .required = true}};
  std::vector<Option> options{
      {.name = "centre",
       .type = tables,
       .help = "the position of the middle site, as {x, y}; left out, the middle of the terrain",
       .members = position},
      {.name = "across",
       .type = integer,
       .help = "how many sites lie along each side of their square",
       .fallback = 15,
       .least = 2,
       .most = 100},
      {.name = "step",
       .type = number,
       .help = "metres between sites; left out, they span about half of the terrain",
       .least = 0.01},
      {.name = "start",
       .type = tables,
       .help = "where the rover starts, as {x, y}; left out, the sunniest site from which it can "
               "survive",
       .members = position}};
  std::ranges::move(PolarTerrain::options(), std::back_inserter(options));
  std::ranges::move(SolarRover::options(), std::back_inserter(options));
  Option& sensor = options.emplace_back(SiteSensors::option());
  sensor.help = "a table [[scenario.sensor]] for each; all read every hole";
  sensor.required = false;
  sensor.fallback = Value::Map{{"attribute", "ice"}, {"noise", 0.05}};
  return options;
}

Point polar_position(const Options& options, const char* name) {
  const std::vector<Options> given = options.tables(name);
  if (given.size() != 1) {
    options.fail(name, fmt::format("give one '{}', as {{x = ..., y = ...}}", name));
  }
  return {given.front().number("x"), given.front().number("y")};
}

Lattice drill_sites(const Options& options, const PolarTerrain& terrain) {
  const Point least = terrain.least();
  const Point most = terrain.most();
  const auto across = static_cast<std::size_t>(options.integer("across"));
  const auto gaps = static_cast<double>(across - 1);
  const double step = options.has("step") ? options.number("step")
                                          : std::min(most.x - least.x, most.y - least.y) / 2 / gaps;
  const Point centre =
      options.has("centre") ? polar_position(options, "centre") : midpoint(least, most);
  const double before = step * std::floor(gaps / 2);
  const Point first{centre.x - before, centre.y - before};
  const Point last{first.x + step * gaps, first.y + step * gaps};
  if (first.x < least.x || first.y < least.y || last.x > most.x || last.y > most.y) {
    options.fail(
        options.has("centre") ? "centre" : "step",
        fmt::format(
            "the sites reach from {:.0f}, {:.0f} to {:.0f}, {:.0f} m, but the terrain only from "
            "{:.0f}, {:.0f} to {:.0f}, {:.0f}; change 'centre', 'step' or 'across'",
            first.x, first.y, last.x, last.y, least.x, least.y, most.x, most.y));
  }
  return {.first = first, .spacing = step, .columns = across, .rows = across};
}

/// The first is `shadow`.
std::vector<KnownColumn> ground_columns(const Options& options, const PolarTerrain& terrain,
                                        const Domain& domain) {
  std::vector<double> shadow;
  std::vector<double> height;
  std::vector<double> slope;
  std::vector<double> roughness;
  for (const Point at : domain.positions) {
    const PolarTerrain::Footing footing = terrain.footing(at);
    if (std::isnan(footing.slope + terrain.height(at))) {
      options.fail(
          "terrain",
          fmt::format("the 'terrain' has a gap beside the site at {:.0f}, {:.0f}; fill it, or "
                      "change 'centre', 'step' or 'across'",
                      at.x, at.y));
    }
    shadow.push_back(Skyline(terrain, at, 0).shadow());
    height.push_back(terrain.height(at));
    slope.push_back(footing.slope);
    roughness.push_back(footing.roughness);
  }
  return {{"shadow", std::move(shadow)},
          {"height", std::move(height)},
          {"slope", std::move(slope)},
          {"roughness", std::move(roughness)}};
}

[[noreturn]] void refuse_dark_sites(const Options& options, const SolarRover& rover,
                                    const Lattice& sites) {
  if (options.number("solar_w") <= options.number("idle_w")) {
    options.fail("solar_w",
                 "the rover's battery would run out, since even in light it never charges; raise "
                 "'solar_w' above 'idle_w', or raise 'battery_wh'");
  }
  int night = rover.longest_night(Place{0});
  for (std::uint32_t site = 1; site < sites.size(); ++site) {
    night = std::min(night, rover.longest_night(Place{site}));
  }
  options.fail(
      "battery_wh",
      fmt::format(
          "from every site, the rover's battery would run out in the dark. The shortest "
          "night to get through at any site lasts {} hours, and resting through it takes "
          "{:.0f} Wh.\nRaise 'battery_wh' well above that, move the sites to sunnier "
          "ground with 'centre', or end before nightfall: lower 'outlive_days' and 'moves', "
          "and choose the time with 'sun_longitude' and 'season'",
          night, night * options.number("idle_w")));
}

VehicleState landing(const Options& options, const SolarRover& rover, const Lattice& sites,
                     std::span<const double> shadow) {
  std::optional<VehicleState> sunniest;
  for (std::uint32_t site = 0; site < sites.size(); ++site) {
    if (const auto state = rover.landed_at(Place{site});
        state && (!sunniest || shadow[site] < shadow[index(sunniest->place)])) {
      sunniest = state;
    }
  }
  if (!sunniest) {
    refuse_dark_sites(options, rover, sites);
  }
  if (!options.has("start")) {
    return *sunniest;
  }
  const Point given = polar_position(options, "start");
  const Site site = sites.nearest(given);
  const bool near = distance(sites.position(site), given) <= sites.spacing;
  const std::optional<VehicleState> state = rover.landed_at(static_cast<Place>(site));
  if (!near || !state) {
    const Point better = sites.position(static_cast<Site>(sunniest->place));
    options.fail("start",
                 fmt::format("{}; the rover could start at {{x = {:.0f}, y = {:.0f}}}",
                             near ? "from this 'start', the battery would run out in the dark"
                                  : "the 'start' is outside the sites",
                             better.x, better.y));
  }
  return *state;
}

/// The sites as points, over the ground's heights and its permanent shadows.
Map lunar_map(const Scenario& scenario, const PolarTerrain& terrain, const Lattice& sites,
              std::span<const double> shadow) {
  constexpr std::size_t cells = 160;
  const double side = sites.spacing * static_cast<double>(sites.columns) / cells;
  const Point corner{sites.first.x - sites.spacing / 2, sites.first.y - sites.spacing / 2};
  const Lattice centres{{corner.x + side / 2, corner.y + side / 2}, side, cells, cells};
  Raster heights{.corner = corner, .step = {side, side}, .columns = cells};
  for (std::uint32_t cell = 0; cell < centres.size(); ++cell) {
    heights.values.push_back(static_cast<float>(terrain.height(centres.position(Site{cell}))));
  }
  Layer dark{.name = "never lit", .kind = Layer::Kind::polygons};
  for (std::size_t site = 0; site < shadow.size(); ++site) {
    if (shadow[site] == 1) {
      const auto [x, y] = scenario.coordinates[site];
      const double half = sites.spacing / 2;
      dark.shapes.push_back({.parts = {{{x - half, y - half},
                                        {x + half, y - half},
                                        {x + half, y + half},
                                        {x - half, y + half}}}});
    }
  }
  Map map = map_of_points(scenario);
  map.layers.push_back(
      {.name = "height (m)", .kind = Layer::Kind::raster, .raster = std::move(heights)});
  if (!dark.shapes.empty()) {
    map.layers.push_back(std::move(dark));
  }
  map.units.by_quantity[Units::coordinates] = "m";
  return map;
}

Value ice_model(const Lattice& sites) {
  const Value::Map ice{{"name", "ice"}, {"type", "normal"}, {"kernel", "matern32"},
                       {"mean", -0.5},  {"sd", 0.3},        {"length", 2 * sites.spacing}};
  const Value::Map edge{{"from", "shadow"}, {"to", "ice"}, {"weight", 2.0}};
  return Value::Map{{"kind", "acygp"},
                    {"attribute", Value::List{Value(ice)}},
                    {"edge", Value::List{Value(edge)}}};
}

Scenario make_lunar_ice(const Options& options) {
  const PolarTerrain terrain = PolarTerrain::read(options);
  const Lattice sites = drill_sites(options, terrain);
  const auto middle = static_cast<std::uint32_t>((sites.columns - 1) / 2 * (sites.columns + 1));
  auto domain = std::make_shared<Domain>(sites.domain(sites.position(Site{middle})));
  domain->columns = ground_columns(options, terrain, *domain);
  const auto& shadow = std::get<std::vector<double>>(domain->columns.front().values);
  const auto rover =
      std::make_shared<const SolarRover>(options, terrain, sites, SiteSensors(options, *domain));

  Scenario scenario{
      .domain = domain,
      .coordinates = domain->positions,
      .vehicle = rover,
      .start = landing(options, *rover, sites, shadow),
      .risk_assumptions =
          "The rover gets stuck at a rate that grows with the slope and roughness of the terrain's "
          "cells, whatever came before. Its battery cannot run out if the terrain casts every "
          "shadow. "
          "No other loss is counted, nor any drive after the mission's last move."};
  for (const std::string& id : domain->sites.all()) {
    scenario.places.add(id);
  }
  if (domain->attributes.size() == 1 && domain->attributes.find("ice")) {
    scenario.default_model = ice_model(sites);
    const bool cold_traps = std::ranges::max(shadow) > 0.9;
    scenario.default_query =
        Value::Map{{"of", cold_traps ? "mean(ice where shadow > 0.9)" : "mean(ice)"}};
  }
  scenario.map = lunar_map(scenario, terrain, sites, shadow);
  if (!options.has("terrain")) {
    scenario.map->units.by_quantity["ice"] = "m";
  }
  return scenario;
}

}  // namespace

ScenarioKind lunar_ice_scenario() {
  return {.name = "lunar-ice",
          .help = "a solar rover drills for ice among the shadows of the Moon's south pole",
          .options = lunar_options(),
          .starter = std::string(lunar_ice_starter),
          .make = make_lunar_ice};
}

}  // namespace sonde
