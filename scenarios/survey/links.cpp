#include "sonde/scenarios/survey/links.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "sonde/core/spelling.h"
#include "sonde/core/table_slips.h"

namespace sonde {
namespace {

/// The cells of an optional column, none of them negative.
std::vector<std::optional<double>> read_amounts(const Table& table, const std::string& name) {
  const std::optional<std::size_t> column = optional_column(table, name);
  if (!column) {
    return std::vector<std::optional<double>>(table.rows());
  }
  std::vector<std::optional<double>> amounts = table.optional_numbers(*column);
  for (std::size_t row = 0; row < amounts.size(); ++row) {
    if (amounts[row].value_or(0) < 0) {
      table.fail(row, *column, "is negative");
    }
  }
  return amounts;
}

/// An empty cell is no risk.
std::vector<std::optional<double>> read_risks(const Table& table) {
  std::vector<std::optional<double>> risks = read_amounts(table, "risk");
  for (std::size_t row = 0; row < risks.size(); ++row) {
    if (risks[row].value_or(0) > 1) {
      table.fail(row, table.column("risk"), "is not a chance from 0 to 1; for 5%, write 0.05");
    }
  }
  return risks;
}

/// A link with no length would otherwise be free, beside others that are not.
void refuse_missing_costs(const Table& table, std::size_t row) {
  for (const char* name : {"duration", "energy"}) {
    if (const auto column = optional_column(table, name);
        column && spells_missing(table.text(row, *column))) {
      table.fail(row, *column, "needs a number here, since an end of this link has no position");
    }
  }
}

Place place_in(const Table& table, std::size_t row, std::size_t column, const Names& places) {
  const std::string_view id = table.text(row, column);
  if (const std::optional<std::uint32_t> place = places.find(id)) {
    return Place{*place};
  }
  throw InputError(table.where(row), unknown_name("place", id, places.all()) +
                                         "\n  a link joins sites, or a site and the 'start'");
}

}  // namespace

std::vector<std::string> link_columns() { return {"from", "to", "duration", "energy", "risk"}; }

std::vector<Link> read_links(const Table& table, const Names& places, const Travel& travel) {
  const std::size_t from_column = table.column("from");
  const std::size_t to_column = table.column("to");
  if (table.rows() == 0) {
    throw InputError(table.where_header(), "there are no links below the header");
  }
  const std::vector<std::optional<double>> risks = read_risks(table);
  const std::vector<std::optional<double>> durations = read_amounts(table, "duration");
  const std::vector<std::optional<double>> energies = read_amounts(table, "energy");

  std::vector<Link> links;
  std::map<std::pair<Place, Place>, std::size_t> listed;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Place from = place_in(table, row, from_column, places);
    Move move = travel.move(from, place_in(table, row, to_column, places));
    if (!travel.knows_distance(from, move.to)) {
      refuse_missing_costs(table, row);
    }
    move.duration_s = durations[row].value_or(move.duration_s);
    move.energy_j = energies[row].value_or(move.energy_j);
    move.risk = risks[row].value_or(0);
    if (const auto [entry, fresh] = listed.emplace(std::pair(from, move.to), links.size()); fresh) {
      links.push_back({from, move});
    } else if (const Move& earlier = links[entry->second].move;
               earlier.duration_s != move.duration_s || earlier.energy_j != move.energy_j ||
               earlier.risk != move.risk) {
      throw InputError(
          table.where(row),
          fmt::format("the link from {} to {} is listed before, at another cost",
                      in_quotes(places[index(from)]), in_quotes(places[index(move.to)])));
    }
  }
  return links;
}

}  // namespace sonde
