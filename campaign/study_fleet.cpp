#include "sonde/campaign/study_fleet.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sonde/campaign/same_ground.h"
#include "sonde/sim/mission/rationed_vehicle.h"
#include "sonde/sim/query/make_query.h"

namespace sonde {
namespace {

std::vector<Option> followed_by(std::span<const Option> first, std::vector<Option> rest) {
  rest.insert(rest.begin(), first.begin(), first.end());
  return rest;
}

/// `amends` is a vehicle's table.
VehicleSettings amended(VehicleSettings settings, const Value& amends,
                        std::span<const Option> declared) {
  std::vector<std::string> known{"name"};
  for (const Option& option : followed_by(ration_options(), {declared.begin(), declared.end()})) {
    known.push_back(option.name);
  }
  if (amends.find("return") != nullptr) {
    std::erase_if(*settings.mission.as<Value::Map>(),
                  [](const auto& entry) { return entry.first == "base"; });
  }
  for (const auto& [key, value] : *amends.as<Value::Map>()) {
    if (declares(declared, key)) {
      settings.scenario.set(key, value);
    } else if (declares(ration_options(), key)) {
      settings.mission.set(key, value);
    } else if (key != "name") {
      throw UnknownKey(key, value.where, known);
    }
  }
  return settings;
}

void pool_sensors(std::span<VehicleSettings> fleet, std::span<const Option> declared) {
  const auto option = std::ranges::find(declared, "sensor", &Option::name);
  if (option == declared.end() || !declares(option->members, "off")) {
    return;
  }
  std::vector<Value::List> carried;
  for (VehicleSettings& vehicle : fleet) {
    if (vehicle.scenario.find("sensor") == nullptr && option->fallback) {
      vehicle.scenario.set("sensor", *option->fallback);
    }
    carried.push_back(tables_of(vehicle.scenario, "sensor"));
  }
  if (std::ranges::count(carried, carried.front()) == std::ssize(carried)) {
    return;
  }
  for (std::size_t vehicle = 0; vehicle < fleet.size(); ++vehicle) {
    Value all = Value::List{};
    all.where = fleet[vehicle].scenario.where;
    for (std::size_t owner = 0; owner < fleet.size(); ++owner) {
      for (Value sensor : carried[owner]) {
        if (owner != vehicle) {
          sensor.set("off", true);
        }
        all.as<Value::List>()->push_back(std::move(sensor));
      }
    }
    fleet[vehicle].scenario.set("sensor", std::move(all));
  }
}

}  // namespace

std::span<const Option> mission_options() {
  using enum OptionType;
  static const std::vector<Option> options = followed_by(
      ration_options(),
      {{.name = "delay",
        .type = number,
        .help = "seconds from taking a reading until planners know it",
        .fallback = 0.0,
        .least = 0},
       {.name = "loss",
        .type = number,
        .help = "the chance that what a move read at a site never comes",
        .fallback = 0.0,
        .least = 0,
        .most = 1},
       {.name = "share",
        .help = "what vehicles tell one another: their readings and the moves that they are "
                "making, only their readings, or nothing",
        .fallback = "plans",
        .choices = {"plans", "readings", "nothing"}}});
  return options;
}

Operation read_mission(const Options& mission) {
  const std::string& share = mission.text("share");
  return {.sharing = share == "plans"      ? Sharing::plans
                     : share == "readings" ? Sharing::readings
                                           : Sharing::nothing,
          .delay_s = mission.number("delay"),
          .loss = mission.number("loss")};
}

std::span<const Option> next_query_options() {
  static const std::vector<Option> options = followed_by(
      query_options(),
      {{.name = "after_moves",
        .type = OptionType::integer,
        .help = "this query takes over once so many moves are made, by all vehicles together",
        .least = 1},
       {.name = "after_time",
        .type = OptionType::number,
        .help = "this query takes over after so many seconds. It also does once the query before "
                "it reaches its `until`",
        .above = 0}});
  return options;
}

Operation::Phase read_phase(const Options& query, bool settles) {
  if (!query.has("of")) {
    query.fail("of", "say in 'of' what the next query asks");
  }
  Operation::Phase phase;
  if (query.has("after_moves")) {
    phase.after_moves = static_cast<std::uint64_t>(query.integer("after_moves"));
  }
  if (query.has("after_time")) {
    phase.after_s = query.number("after_time");
  }
  if (!settles && !query.has("after_moves") && !query.has("after_time")) {
    query.fail("after_moves",
               "say when the query changes: give 'after_moves' or 'after_time', or an 'until' to "
               "the query before");
  }
  return phase;
}

void check_query_suits(const Options& query, const Problem& problem) {
  const Objective& objective = problem.query.objective;
  const Move dearest = problem.scenario->vehicle->dearest();
  if ((objective.minimise == Objective::Cost::time && dearest.duration_s == 0) ||
      (objective.minimise == Objective::Cost::energy && dearest.energy_j == 0)) {
    query.fail("minimise",
               fmt::format("no move takes any {}; give the sites positions, or the links costs",
                           query.text("minimise")));
  }
  if (objective.best_share < 1 && !problem.plain) {
    query.fail("best_share",
               "'best_share' needs one vehicle and one query, and readings that all come at once");
  }
}

double longest_time(const Scenario& scenario, const Options& mission) {
  const double by_moves = scenario.start.moves_left * scenario.vehicle->dearest().duration_s;
  return mission.has("time") ? std::min(by_moves, mission.number("time")) : by_moves;
}

void check_changes_come(std::span<const Options> queries, const Operation& operation,
                        double longest_s) {
  for (std::size_t phase = 1; phase < queries.size(); ++phase) {
    const Options& query = queries[phase];
    if (query.has("after_moves") && operation.phases[phase].after_moves >= operation.moves()) {
      query.fail("after_moves", fmt::format("'after_moves' must be under the mission's {} moves",
                                            operation.moves()));
    }
    if (query.has("after_time") && operation.phases[phase].after_s >= longest_s) {
      query.fail(
          "after_time",
          fmt::format("'after_time' must be under the {:g} seconds that the mission can last",
                      longest_s));
    }
  }
}

Value::List tables_of(const Value& study, std::string_view section) {
  const Value* given = study.find(section);
  if (given == nullptr) {
    return {};
  }
  Value::List tables =
      given->as<Value::List>() != nullptr ? *given->as<Value::List>() : Value::List(1, *given);
  for (const Value& table : tables) {
    if (table.as<Value::Map>() == nullptr) {
      throw InputError(table.where, fmt::format("'{}' must be one or more tables", section));
    }
  }
  return tables;
}

std::vector<VehicleSettings> fleet_settings(const Value& study, std::span<const Option> declared) {
  VehicleSettings common{.scenario = *study.find("scenario")};
  common.mission.where = common.scenario.where;
  if (const Value* mission = study.find("mission")) {
    if (mission->as<Value::Map>() == nullptr) {
      throw InputError(mission->where, "'mission' must be one table, under [mission]");
    }
    common.mission = *mission;
  }
  const Value::List vehicles = tables_of(study, "vehicle");
  if (vehicles.size() > most_vehicles) {
    throw InputError(vehicles[most_vehicles].where,
                     fmt::format("the fleet is over the limit of {} vehicles", most_vehicles));
  }
  if (vehicles.empty()) {
    return {common};
  }
  std::vector<VehicleSettings> fleet;
  for (const Value& vehicle : vehicles) {
    const Value* name = vehicle.find("name");
    const auto has_it = [&](const Value& other) {
      return other.find("name") != nullptr && *other.find("name") == *name;
    };
    if (name != nullptr && std::ranges::any_of(std::span(vehicles).first(fleet.size()), has_it)) {
      throw InputError(name->where, "two vehicles are named " + spell(*name));
    }
    fleet.push_back(amended(common, vehicle, declared));
  }
  pool_sensors(fleet, declared);
  return fleet;
}

void check_same_world(const Scenario& first, const Scenario& other, const Location& where) {
  const Domain& ours = *first.domain;
  const Domain& theirs = *other.domain;
  const auto typed_alike = [](const AttributeTraits& a, const AttributeTraits& b) {
    return a.type == b.type && a.labels == b.labels;
  };
  const char* differs = !std::ranges::equal(ours.sites.all(), theirs.sites.all()) ||
                                ours.positions != theirs.positions
                            ? "sites"
                        : !std::ranges::equal(ours.attributes.all(), theirs.attributes.all()) ||
                                !std::ranges::equal(ours.traits, theirs.traits, typed_alike)
                            ? "attributes"
                        : !same_columns_and_edges(ours, theirs) ? "known columns or edges"
                                                                : nullptr;
  if (differs != nullptr) {
    throw InputError(where,
                     fmt::format("this vehicle's settings give the scenario other {} than the "
                                 "first vehicle's do, and a fleet shares one world; set what "
                                 "decides them in [scenario] alone",
                                 differs));
  }
}

void add_known(const Scenario& vehicle, const Location& where, std::vector<Reading>& known) {
  std::multimap<std::pair<Attribute, Site>, std::optional<double>> values;
  for (const auto& [probe, value] : known) {
    values.emplace(std::pair(probe.attribute, probe.site), value);
  }
  for (const Reading& reading : vehicle.known) {
    const auto [first, last] = values.equal_range({reading.probe.attribute, reading.probe.site});
    if (first == last) {
      known.push_back(reading);
    } else if (std::none_of(first, last,
                            [&](const auto& one) { return one.second == reading.value; })) {
      throw InputError(where,
                       fmt::format("this vehicle and an earlier one know different values at {}",
                                   in_quotes(vehicle.domain->sites[index(reading.probe.site)])));
    }
  }
}

}  // namespace sonde
