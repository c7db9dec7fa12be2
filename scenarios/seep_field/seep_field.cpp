#include "sonde/scenarios/seep_field/seep_field.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "sonde/core/positions.h"
#include "sonde/scenarios/common/vehicle_options.h"
#include "sonde/scenarios/seep_field/margin.h"
#include "sonde/scenarios/seep_field/seep_table.h"
#include "sonde/scenarios/seep_field/starter.h"

namespace sonde {
namespace {

std::vector<Option> seep_field_options() {
  using enum OptionType;
  Option sensor = SiteSensors::option();
  sensor.required = false;
  sensor.fallback = Value::Map{{"attribute", "seep"}};
  return {
      {.name = "sites",
       .type = file,
       .help = "id, x,y or lon,lat, depth, and any of mound, pockmark, fault, backscatter, seep, "
               "surveyed, cluster and risk; left out, a substitute field is generated"},
      columns_option(),
      {.name = "seed",
       .type = integer,
       .help = "without `sites`, which field to generate",
       .fallback = 1,
       .least = 0},
      {.name = "count",
       .type = integer,
       .help = "without `sites`, how many sites to generate",
       .fallback = 46,
       .least = 1,
       .most = 10'000},
      {.name = "surveyed",
       .type = integer,
       .help = "without `sites`, how many sites earlier dives have read",
       .fallback = 10,
       .least = 0,
       .most = 500},
      {.name = "surveyed_seeps",
       .type = integer,
       .help = "without `sites`, how many of the `surveyed` sites have a seep; left out, as chance "
               "has it",
       .least = 0},
      {.name = "steep_risk",
       .type = number,
       .help = "without `sites`, the chance that a dive on steep ground loses the vehicle",
       .fallback = 0.0002,
       .least = 0,
       .most = 1},
      {.name = "gentle_risk",
       .type = number,
       .help = "without `sites`, the chance that any other dive loses the vehicle",
       .fallback = 0.0,
       .least = 0,
       .most = 1},
      {.name = "reenter",
       .type = flag,
       .help = "whether the vehicle may go back to a cluster that it has left",
       .fallback = true},
      {.name = "start",
       .help = "a site, which is not read, or the ship, which is no distance from any",
       .fallback = "ship"},
      moves_option(),
      speed_option(),
      {.name = "dwell",
       .type = number,
       .help = "seconds that each dive takes besides its travel",
       .fallback = 0.0,
       .least = 0},
      sensor,
  };
}

/// The geologists' beliefs of thesis section 1.3. None if a sensor reads something else.
Value geologists_model(const Table& table, const Domain& domain) {
  Value::List attributes;
  for (const std::string& name : domain.attributes.all()) {
    if (name != "seep" && std::ranges::count(seep_signs, name) == 0) {
      return {};
    }
    attributes.emplace_back(Value::Map{{"name", name}, {"type", "binary"}});
  }
  Value::List edges;
  for (const std::string sign : seep_signs) {
    if (table.find(sign) || domain.attributes.find(sign)) {
      Value& edge = edges.emplace_back(Value::Map{{"from", sign}, {"to", "seep"}});
      if (sign == "mound" || sign == "backscatter") {
        edge.set("sign", "positive");
      } else {
        edge.set("presence", "learned");
      }
    }
  }
  return Value::Map{
      {"kind", "acygp"}, {"other_edges", false}, {"attribute", attributes}, {"edge", edges}};
}

void add_dive_vehicle(Scenario& scenario, const Options& options, const Table& table,
                      SiteSensors sensors) {
  Travel travel{.positions = scenario.domain->positions,
                .speed = options.number("speed"),
                .dwell_s = options.number("dwell")};
  const auto vehicle = std::make_shared<DiveVehicle>(
      FreeVehicle(table.rows(), std::move(travel), std::move(sensors)),
      read_dives(table, !options.flag("reenter")));
  const Place start{scenario.places.index(options.text("start"), options.where("start"))};
  scenario.vehicle = vehicle;
  scenario.start = {.place = start,
                    .moves_left = static_cast<std::uint32_t>(options.integer("moves")),
                    .condition = vehicle->cluster_at(start)};
  scenario.risk_assumptions =
      "Each dive loses the vehicle with the `risk` of its site, whatever the world is and whatever "
      "came before. Travel between sites is safe.";
}

Scenario make_seep_field(const Options& options) {
  const Table table = seep_table(options);
  auto domain = std::make_shared<Domain>(read_seep_sites(table, SiteSensors::attributes(options)));
  const Positions positions = read_positions(table);
  domain->positions = positions.planar;
  SiteSensors sensors(options, *domain);
  if (!domain->attributes.find("seep")) {
    domain->add_attribute("seep", {.type = ValueType::binary});
  }

  Scenario scenario{
      .domain = domain,
      .coordinates = positions.given,
      .geographic = positions.geographic,
      .known = read_earlier_dives(table, *domain),
      .default_model = geologists_model(table, *domain),
      .default_query = Value::Map{{"of", "max(depth where seep) - min(depth where seep)"}}};
  for (const std::string& id : domain->sites.all()) {
    scenario.places.add(id);
  }
  if (!scenario.places.find("ship")) {
    constexpr double nowhere = std::numeric_limits<double>::quiet_NaN();
    scenario.places.add("ship");
    scenario.coordinates.push_back({nowhere, nowhere});
  }
  add_dive_vehicle(scenario, options, table, std::move(sensors));
  if (!options.has("sites")) {
    scenario.map = map_of_points(scenario);
    scenario.map->layers.push_back({.name = "made-up depth (m)",
                                    .kind = Layer::Kind::raster,
                                    .raster = Margin(options.integer("seed")).depths()});
    scenario.map->units.by_quantity[Units::coordinates] = "m";
  }
  return scenario;
}

}  // namespace

ScenarioKind seep_field_scenario() {
  return {.name = "seep-field",
          .help = "a vehicle dives where sonar shows signs of seeps, in a made-up field or yours",
          .options = seep_field_options(),
          .starter = std::string(seep_field_starter),
          .make = make_seep_field};
}

}  // namespace sonde
