#include "sonde/scenarios/fire_roads/fire_roads.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "sonde/core/table.h"
#include "sonde/scenarios/common/graph_vehicle.h"
#include "sonde/scenarios/common/neighbours.h"
#include "sonde/scenarios/common/vehicle_options.h"
#include "sonde/scenarios/fire_roads/flood.h"
#include "sonde/scenarios/fire_roads/functions.h"
#include "sonde/scenarios/fire_roads/road_map.h"
#include "sonde/scenarios/fire_roads/starter.h"
#include "sonde/scenarios/fire_roads/thesis_map.h"

namespace sonde {
namespace {

std::vector<Option> declared_options() {
  using enum OptionType;
  return {
      {.name = "nodes",
       .type = file,
       .help = "junctions: id, x,y or lon,lat, and perhaps exit; left out, the thesis map"},
      {.name = "roads", .type = file, .help = "two-way roads: id, from, to, and perhaps blocked"},
      columns_option(),
      {.name = "start", .help = "the junction where the aircraft starts; L on the thesis map"},
      {.name = "exits", .type = texts, .help = "junctions that are safe, in place of the column"},
      {.name = "blocked", .type = texts, .help = "roads known at the start to be blocked"},
      {.name = "open", .type = texts, .help = "roads known at the start to be open"},
      {.name = "range",
       .type = number,
       .help = "the longest move off the roads, in metres for lon,lat; left out, 12 on the thesis "
               "map and roads only on yours",
       .least = 0},
      moves_option(),
      speed_option(),
  };
}

FunctionSignature escape_signature() {
  return {.name = "escape_confirmed",
          .parameters = {"junction"},
          .help = "whether roads read or known to be open join the junction to an exit"};
}

FunctionSignature clearing_signature() {
  return {.name = "best_road_to_clear",
          .parameters = {"junction"},
          .help =
              "the blocked road, in reach of the junction, whose clearing gives most junctions "
              "a way out"};
}

bool on_thesis_map(const Options& options) { return !options.has("nodes"); }

double separation(const RoadMap& map, Place from, Place to) {
  return distance(map.positions.planar[index(from)], map.positions.planar[index(to)]);
}

std::shared_ptr<const Domain> make_domain(const RoadMap& map) {
  auto domain = std::make_shared<Domain>();
  domain->sites = map.roads;
  domain->add_attribute("blocked", {.type = ValueType::binary});
  for (const auto [from, to] : map.network.roads) {
    domain->positions.push_back(
        midpoint(map.positions.planar[index(from)], map.positions.planar[index(to)]));
  }
  return domain;
}

std::shared_ptr<const Vehicle> make_aircraft(const RoadMap& map, const Options& options) {
  const double speed = options.number("speed");
  std::vector<GraphVehicle::Arc> arcs;
  const auto add = [&](Place from, Place to, std::optional<Probe> probe) {
    const double length = separation(map, from, to);
    arcs.push_back({.from = from,
                    .to = to,
                    .duration_s = length / speed,
                    .probe = probe,
                    .energy_j = length,
                    .distance_m = length});
  };
  if (options.has("range") || on_thesis_map(options)) {
    const double range = options.has("range") ? options.number("range") : thesis_map::range;
    for (const auto& [from, to] :
         moves_in_range(map.positions.planar, range, options.where("range"))) {
      add(from, to, std::nullopt);
    }
  }
  for (std::uint32_t road = 0; road < map.network.roads.size(); ++road) {
    if (const auto [from, to] = map.network.roads[road]; from != to) {
      add(from, to, Probe{blocked, Site{road}});
      add(to, from, Probe{blocked, Site{road}});
    }
  }
  return std::make_shared<GraphVehicle>(map.network.junctions, std::move(arcs));
}

Place start_of(const RoadMap& map, const Options& options) {
  if (options.has("start")) {
    return Place{map.junctions.index(options.text("start"), options.where("start"))};
  }
  if (!on_thesis_map(options)) {
    options.fail("start", "'start' is missing: the junction where the aircraft starts");
  }
  return Place{map.junctions.index(thesis_map::start)};
}

std::vector<Reading> known_readings(const RoadMap& map) {
  std::vector<Reading> known;
  for (std::uint32_t road = 0; road < map.known_blocked.size(); ++road) {
    if (const std::optional<bool> is_blocked = map.known_blocked[road]) {
      known.push_back({.probe = {blocked, Site{road}}, .value = *is_blocked ? 1.0 : 0.0});
    }
  }
  return known;
}

bool leads_to_an_exit(const RoadNetwork& network, Place from) {
  const RoadLinks links = links_of(network);
  Arena arena;
  Flood<Word> flood(links, arena);
  flood.pour(static_cast<std::uint32_t>(from), 1);
  flood.spread([](std::size_t /*road*/) { return Word{1}; });
  return std::ranges::any_of(network.exits,
                             [&](Place exit) { return flood.reached(index(exit)) != 0; });
}

std::vector<ScenarioFunction> make_functions(const std::shared_ptr<const RoadMap>& map) {
  const auto junction = [map](const FunctionCall& call) {
    const Place place{map->junctions.index(call.arguments.at(0), call.where)};
    if (!leads_to_an_exit(map->network, place)) {
      throw InputError(call.where,
                       fmt::format("no roads lead from the junction {} to an exit, even if all are "
                                   "open; check the roads and the exits",
                                   in_quotes(call.arguments[0])));
    }
    return place;
  };
  return {{escape_signature(),
           [=](const FunctionCall& call) {
             return escape_confirmed(map->network, junction(call), call.known);
           }},
          {clearing_signature(), [=](const FunctionCall& call) {
             return best_road_to_clear(map->network, junction(call), map->roads);
           }}};
}

/// Of the roads that have a length; 1 if none has.
double median_road_length(const RoadMap& map) {
  std::vector<double> lengths;
  lengths.reserve(map.network.roads.size());
  for (const auto [from, to] : map.network.roads) {
    lengths.push_back(separation(map, from, to));
  }
  std::erase(lengths, 0.0);
  std::ranges::sort(lengths);
  return lengths.empty() ? 1
                         : (lengths[(lengths.size() - 1) / 2] + lengths[lengths.size() / 2]) / 2;
}

/// The model's size is the roads times the square of the lengths that span them, so this bounds it.
double shortest_fire_length(std::span<const Point> roads) {
  const auto [west, east] = std::ranges::minmax(roads, {}, &Point::x);
  const auto [south, north] = std::ranges::minmax(roads, {}, &Point::y);
  const double lengths = std::min(20.0, 2000 / std::sqrt(static_cast<double>(roads.size())));
  return distance({west.x, south.y}, {east.x, north.y}) / lengths;
}

Value fire_model(double length) {
  const Value attribute = Value::Map{{"name", "blocked"}, {"type", "binary"}, {"kernel", "rbf"},
                                     {"mean", 0},         {"sd", 2},          {"length", length}};
  return Value::Map{{"kind", "acygp"}, {"attribute", Value::List{attribute}}};
}

Map drawn(const RoadMap& map) {
  const auto at = [&](Place junction) { return map.positions.given[index(junction)]; };
  Map drawing;
  Layer roads{.name = "roads", .kind = Layer::Kind::lines};
  for (const auto [from, to] : map.network.roads) {
    drawing.sites.emplace_back(MapItem{.layer = 0, .index = roads.shapes.size()});
    roads.shapes.push_back({.parts = {{at(from), at(to)}}});
  }
  Layer junctions{.name = "junctions"};
  for (std::uint32_t junction = 0; junction < map.junctions.size(); ++junction) {
    junctions.shapes.push_back(
        {.parts = {{at(Place{junction})}}, .label = map.junctions[junction]});
  }
  Layer exits{.name = "exits", .landmark = true};
  for (const Place exit : map.network.exits) {
    exits.shapes.push_back({.parts = {{at(exit)}}});
  }
  drawing.layers = {std::move(roads), std::move(junctions), std::move(exits)};
  return drawing;
}

Scenario make_scenario(const Options& options) {
  const auto map = std::make_shared<const RoadMap>(read_road_map(options));
  const Place start = start_of(*map, options);
  const std::shared_ptr<const Domain> domain = make_domain(*map);
  const double fire_length =
      on_thesis_map(options)
          ? thesis_map::fire_length
          : std::max(median_road_length(*map), shortest_fire_length(domain->positions));
  return {
      .domain = domain,
      .places = map->junctions,
      .coordinates = map->positions.given,
      .geographic = map->positions.geographic,
      .map = drawn(*map),
      .vehicle = make_aircraft(*map, options),
      .start = {.place = start, .moves_left = static_cast<std::uint32_t>(options.integer("moves"))},
      .known = known_readings(*map),
      .functions = make_functions(map),
      .default_model = fire_model(fire_length),
      .default_query = Value::Map{{"of", fmt::format("escape_confirmed({})",
                                                     spell(map->junctions[index(start)]))}},
  };
}

}  // namespace

ScenarioKind fire_roads_scenario() {
  return {.name = "fire-roads",
          .help = "an aircraft finds which roads a wildfire has blocked",
          .options = declared_options(),
          .functions = {escape_signature(), clearing_signature()},
          .starter = std::string(fire_roads_starter),
          .make = make_scenario};
}

}  // namespace sonde
