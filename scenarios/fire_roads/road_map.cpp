#include "sonde/scenarios/fire_roads/road_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "sonde/core/table.h"
#include "sonde/core/table_slips.h"
#include "sonde/scenarios/fire_roads/thesis_map.h"

namespace sonde {
namespace {

/// The junctions' table, then the roads'.
std::vector<Table> read_map_tables(const Options& options) {
  std::array requests{TableRequest{"nodes", position_columns()},
                      TableRequest{"roads", {"id", "from", "to", "blocked"}}};
  requests[0].names.insert(requests[0].names.begin(), {"id", "exit"});
  if (options.has("nodes") && options.has("roads")) {
    return read_tables(options, requests);
  }
  for (const char* given : {"nodes", "roads", "columns"}) {
    if (options.has(given)) {
      options.fail(given, "a map of your own needs both 'nodes' and 'roads'");
    }
  }
  return {Table(thesis_map::nodes, "thesis map", requests[0].names),
          Table(thesis_map::roads, "thesis map", requests[1].names)};
}

void read_junctions(const Table& table, RoadMap& map) {
  map.positions = read_positions(table);
  if (table.rows() == 0) {
    throw InputError(table.where_header(), "there are no junctions below the header");
  }
  for (std::size_t row = 0; row < table.rows(); ++row) {
    map.junctions.add(table.id(row), table.where(row));
  }
  map.network.junctions = table.rows();
}

std::vector<Place> read_exits(const Options& options, const Table& nodes, const Names& junctions) {
  std::set<Place> exits;
  if (options.has("exits")) {
    for (const std::string& id : options.texts("exits")) {
      exits.insert(Place{junctions.index(id, options.where("exits"))});
    }
  } else if (const auto column = nodes.find("exit")) {
    for (std::size_t row = 0; row < nodes.rows(); ++row) {
      if (nodes.optional_flag(row, *column).value_or(false)) {
        exits.insert(static_cast<Place>(row));
      }
    }
  }
  if (exits.empty()) {
    options.fail("exits",
                 "the map has no exit; list some in 'exits', or put 1 in a column 'exit' of the "
                 "nodes file");
  }
  return {exits.begin(), exits.end()};
}

/// Returns false if the opposite is known already.
bool learn(RoadMap& map, std::uint32_t road, bool is_blocked) {
  std::optional<bool>& known = map.known_blocked[road];
  if (!known) {
    known = is_blocked;
  }
  return known == is_blocked;
}

/// Turns rows into two-way roads, however many of them are listed once in each direction.
class RoadJoiner {
 public:
  explicit RoadJoiner(RoadMap& map) : map_(map) {}

  /// Returns the road that this row stands for.
  std::uint32_t add(const std::string& id, Road ends, const Location& where) {
    const std::optional<std::uint32_t> namesake = map_.roads.find(id);
    if (namesake && unpaired_.erase({ends.to, ends.from, *namesake}) > 0) {
      return *namesake;
    }
    if (const auto reverse = unpaired_.lower_bound({ends.to, ends.from, 0});
        reverse != unpaired_.end()) {
      if (const auto [from, to, road] = *reverse; from == ends.to && to == ends.from) {
        map_.roads.alias(id, road, where);
        unpaired_.erase(reverse);
        return road;
      }
    }
    const std::uint32_t road = map_.roads.add(id, where);
    map_.network.roads.push_back(ends);
    map_.known_blocked.emplace_back();
    unpaired_.insert({ends.from, ends.to, road});
    return road;
  }

 private:
  RoadMap& map_;
  std::set<std::tuple<Place, Place, std::uint32_t>> unpaired_;  ///< From, to and road.
};

/// With no ids to tell them apart, a row that repeats another is as likely a slip as a new road.
void refuse_repeated_rows(const Table& table, std::size_t from, std::size_t to) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto [first, is_new] =
        rows.try_emplace({table.text(row, from), table.text(row, to)}, row);
    const auto& [start, end] = first->first;
    if (!is_new && start != end) {  // A loop is its own other direction.
      throw InputError(
          table.where(row),
          fmt::format("the road from {} to {} is also on line {}. Remove one, or if they are "
                      "parallel roads, add a column 'id' that tells them apart",
                      in_quotes(start), in_quotes(end), table.where(first->second).line));
    }
  }
}

void read_roads(const Table& table, const Table& nodes, RoadMap& map) {
  const std::size_t from = table.column("from");
  const std::size_t to = table.column("to");
  const std::optional<std::size_t> state = optional_column(table, "blocked");
  if (table.rows() == 0) {
    throw InputError(table.where_header(), "there are no roads below the header");
  }
  const auto junction = [&](std::size_t row, std::size_t column) {
    if (!nodes.find("id") && !map.junctions.find(table.text(row, column))) {
      table.fail(row, column,
                 fmt::format("is no junction: {} has no column 'id', so they are numbered from 1",
                             nodes.where_header().file));
    }
    return Place{map.junctions.index(table.text(row, column), table.where(row))};
  };
  if (!table.find("id")) {
    refuse_repeated_rows(table, from, to);
  }
  RoadJoiner joiner(map);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Road ends{.from = junction(row, from), .to = junction(row, to)};
    const std::uint32_t road = joiner.add(table.id(row), ends, table.where(row));
    const std::optional<bool> is_blocked = state ? table.optional_flag(row, *state) : std::nullopt;
    if (is_blocked && !learn(map, road, *is_blocked)) {
      table.fail(row, *state, "disagrees with the row for this road's other direction");
    }
  }
}

void read_known_roads(const Options& options, const char* list, bool is_blocked, RoadMap& map) {
  for (const std::string& id : options.texts(list)) {
    if (!learn(map, map.roads.index(id, options.where(list)), is_blocked)) {
      options.fail(list,
                   fmt::format("the road {} is given as both blocked and open", in_quotes(id)));
    }
  }
}

}  // namespace

RoadMap read_road_map(const Options& options) {
  const std::vector<Table> tables = read_map_tables(options);
  const Table& nodes = tables[0];
  RoadMap map;
  read_junctions(nodes, map);
  read_roads(tables[1], nodes, map);
  map.network.exits = read_exits(options, nodes, map.junctions);
  read_known_roads(options, "blocked", true, map);
  read_known_roads(options, "open", false, map);
  return map;
}

}  // namespace sonde
