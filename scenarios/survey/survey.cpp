#include "sonde/scenarios/survey/survey.h"
#include "sonde/sim/query/make_query.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <memory>
#include <set>
#include <utility>

#include "sonde/core/edit_distance.h"
#include "sonde/core/positions.h"
#include "sonde/scenarios/common/free_vehicle.h"
#include "sonde/scenarios/common/graph_vehicle.h"
#include "sonde/scenarios/common/neighbours.h"
#include "sonde/scenarios/common/site_table.h"
#include "sonde/scenarios/common/vehicle_options.h"
#include "sonde/scenarios/survey/links.h"
#include "sonde/scenarios/survey/range_vehicle.h"
#include "sonde/scenarios/survey/starter.h"

namespace sonde {
namespace {

std::vector<Option> declared_options() {
  using enum OptionType;
  return {
      {.name = "sites",
       .type = file,
       .help = "id, x,y or lon,lat, perhaps area, and any known columns for queries to use",
       .required = true},
      {.name = "links",
       .type = file,
       .help = "the one-way moves allowed: from, to, and perhaps duration and energy"},
      columns_option(),
      {.name = "range",
       .type = number,
       .help =
           "without links, the longest move, in metres for lon,lat; left out, there is no limit",
       .least = 0},
      {.name = "start",
       .help = "a site, which is not read, or another place such as \"ship\"; left out, the first "
               "move goes to any site"},
      moves_option(),
      speed_option(),
      {.name = "dwell",
       .type = number,
       .help = "seconds that each move takes besides its travel",
       .fallback = 0.0,
       .least = 0},
      SiteSensors::option(),
  };
}

/// The sites' table, then any of links.
std::vector<Table> read_survey_tables(const Options& options) {
  std::vector<TableRequest> requests{{"sites", site_columns(options)}};
  std::ranges::move(SiteSensors::attributes(options), std::back_inserter(requests[0].names));
  if (options.has("links")) {
    if (options.has("range")) {
      options.fail("range", "'links' and 'range' each say which moves are allowed; give only one");
    }
    requests.push_back({"links", link_columns()});
  }
  return read_tables(options, requests);
}

/// Adds the start to `places` unless it is a site.
Place add_start(const Options& options, Names& places) {
  if (!options.has("start")) {
    return Place{places.add("(start)", options.where("start"))};
  }
  const std::string& id = options.text("start");
  if (const std::optional<std::uint32_t> site = places.find(id)) {
    return Place{*site};
  }
  if (const auto alike = std::ranges::find(places.all(), folded(id), folded);
      alike != places.all().end()) {
    options.fail("start", unknown_name("site", id, std::span(alike, 1)));
  }
  return Place{places.add(id, options.where("start"))};
}

/// A start that no link leaves may go to any site at no risk, which a slip must not bring about.
void refuse_mistyped_start(const Options& options, const Names& sites) {
  constexpr std::size_t longest = 64;
  if (!options.has("start") || options.text("start").size() > longest) {
    return;
  }
  const std::string& id = options.text("start");
  const auto alike = std::ranges::find_if(sites.all(), [&](const std::string& site) {
    return site.size() <= id.size() + 1 && edit_distance(id, site) <= 1;
  });
  if (alike != sites.all().end()) {
    options.fail("start",
                 unknown_name("site", id, std::span(alike, 1)) +
                     "\nIf it is another place, give it links, or a name less like a site's");
  }
}

std::shared_ptr<const Vehicle> vehicle_in_range(const Options& options, Travel travel,
                                                SiteSensors sensors) {
  if (travel.positions.empty()) {
    options.fail("range",
                 "'range' needs the sites' positions, as x,y or lon,lat; if those columns have "
                 "other names, add columns = {x = \"that name\", y = \"that name\"}");
  }
  auto near = moves_in_range(travel.positions, options.number("range"), options.where("range"));
  return std::make_shared<RangeVehicle>(std::move(near), std::move(travel), std::move(sensors));
}

std::shared_ptr<const Vehicle> linked_vehicle(std::size_t places, std::span<const Link> links,
                                              const SiteSensors& sensors) {
  std::vector<GraphVehicle::Arc> arcs;
  arcs.reserve(links.size() * sensors.at(Place{}).size());
  for (const auto& [from, move] : links) {
    const std::span<const Probe> probes = sensors.at(move.to);
    if (probes.empty()) {
      arcs.push_back({from, move.to, move.duration_s, std::nullopt, move.energy_j, move.risk,
                      move.distance_m});
    }
    for (const Probe& probe : probes) {
      arcs.push_back(
          {from, move.to, move.duration_s, probe, move.energy_j, move.risk, move.distance_m});
    }
  }
  return std::make_shared<GraphVehicle>(places, std::move(arcs));
}

std::shared_ptr<const Vehicle> make_vehicle(const Options& options, std::span<const Table> tables,
                                            const Scenario& scenario, SiteSensors sensors) {
  const std::size_t sites = scenario.domain->sites.size();
  Travel travel{.positions = scenario.domain->positions,
                .speed = options.number("speed"),
                .dwell_s = options.number("dwell")};
  if (options.has("range")) {
    return vehicle_in_range(options, std::move(travel), std::move(sensors));
  }
  if (!options.has("links")) {
    return std::make_shared<FreeVehicle>(sites, std::move(travel), std::move(sensors));
  }
  std::vector<Link> links = read_links(tables[1], scenario.places, travel);
  const Place start = scenario.start.place;
  if (index(start) >= sites && std::ranges::count(links, start, &Link::from) == 0) {
    refuse_mistyped_start(options, scenario.domain->sites);
    for (std::uint32_t site = 0; site < sites; ++site) {
      links.push_back({start, travel.move(start, Place{site})});
    }
  }
  return linked_vehicle(scenario.places.size(), links, sensors);
}

/// Adds a line between each pair of places that a move joins, unless they would hide the map.
Map map_with_links(const Scenario& scenario) {
  const std::size_t most = std::min<std::size_t>(3 * scenario.places.size(), 2000);
  Map map = map_of_points(scenario);
  std::set<std::pair<std::size_t, std::size_t>> joined;
  Layer links{.name = "links", .kind = Layer::Kind::lines};
  Arena arena;
  for (std::uint32_t from = 0; from < scenario.places.size(); ++from) {
    for (const Move& move :
         scenario.vehicle->moves({.place = Place{from}, .moves_left = 1}, arena)) {
      const Point a = scenario.coordinates[from];
      const Point b = scenario.coordinates[index(move.to)];
      if (is_finite(a) && is_finite(b) && a != b &&
          joined.insert(std::minmax<std::size_t>({from, index(move.to)})).second) {
        links.shapes.push_back({.parts = {{a, b}}});
      }
      if (links.shapes.size() > most) {
        return map;
      }
    }
  }
  if (!links.shapes.empty()) {
    map.layers.push_back(std::move(links));
  }
  return map;
}

Scenario make_scenario(const Options& options) {
  const std::vector<Table> tables = read_survey_tables(options);
  const std::vector<std::string> sensed = SiteSensors::attributes(options);
  auto domain = std::make_shared<Domain>(read_sites(tables[0], sensed));
  domain->areas = read_site_areas(tables[0], sensed);
  const Positions positions = has_positions(tables[0]) ? read_positions(tables[0]) : Positions();
  domain->positions = positions.planar;
  SiteSensors sensors(options, *domain);

  Scenario scenario{.domain = domain,
                    .coordinates = positions.given,
                    .geographic = positions.geographic,
                    .default_query = Value::Map{{"of", query_for({&domain->attributes[0], 1})}}};
  for (const std::string& id : domain->sites.all()) {
    scenario.places.add(id);
  }
  scenario.start = {.place = add_start(options, scenario.places),
                    .moves_left = static_cast<std::uint32_t>(options.integer("moves"))};
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  scenario.coordinates.resize(scenario.places.size(), {unknown, unknown});
  scenario.vehicle = make_vehicle(options, tables, scenario, std::move(sensors));
  scenario.risk_assumptions =
      "Each move fails with the `risk` of its link, whatever the world is and whatever came "
      "before. A move with no `risk` never fails, and no other loss is counted.";
  if (options.has("links") || options.has("range")) {
    scenario.map = map_with_links(scenario);
  }
  return scenario;
}

}  // namespace

ScenarioKind survey_scenario() {
  return {.name = "survey",
          .help = "a vehicle reads sites from your own table",
          .options = declared_options(),
          .starter = std::string(survey_starter),
          .starter_files = {{"sites.csv", std::string(survey_starter_sites)}},
          .make = make_scenario};
}

}  // namespace sonde
