#include "sonde/models/acygp/belief/row_places.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "sonde/core/positions.h"
#include "sonde/models/acygp/belief/known_columns.h"

namespace sonde {
namespace {

bool has_position(const Table& table) {
  return std::ranges::count_if(position_columns(), [&](const std::string& name) {
           return table.find(name).has_value();
         }) > 1;
}

/// Nothing unless every wanted row names a site. If the table has no positions, they must.
std::optional<RowPlaces> by_id(const Table& table, const std::vector<bool>& wanted,
                               const Domain& domain) {
  const bool placed = has_position(table);
  RowPlaces places{.sites = std::vector<std::optional<Site>>(table.rows()),
                   .positions = std::vector<Point>(table.rows()),
                   .site_positions = domain.positions};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!wanted[row]) {
      continue;
    }
    if (placed && (!table.find("id") || !domain.sites.find(table.id(row)))) {
      return std::nullopt;
    }
    places.sites[row] = Site{domain.sites.index(table.id(row), table.where(row))};
    places.positions[row] = domain.positions[index(*places.sites[row])];
  }
  return places;
}

RowPlaces on_one_plane(const Table& table, const Domain& domain) {
  const Positions rows = read_positions(table);
  const std::vector<Point> degrees = site_degrees(domain);
  if (rows.geographic == degrees.empty()) {
    throw InputError(table.where_header(),
                     fmt::format("give each row the id of a {}, or a position in {}",
                                 domain.sites.noun(), degrees.empty() ? "x,y" : "lon,lat"));
  }
  if (!rows.geographic) {
    return {.positions = rows.planar, .site_positions = domain.positions};
  }
  const std::vector<Point> all = project_together(table, rows.given, degrees);
  const auto first_site = all.end() - std::ssize(degrees);
  return {.positions = {all.begin(), first_site}, .site_positions = {first_site, all.end()}};
}

RowPlaces by_position(const Table& table, const Domain& domain) {
  RowPlaces places = on_one_plane(table, domain);
  std::map<std::pair<double, double>, std::optional<Site>> lone_sites;
  double reach = 0;
  for (std::uint32_t site = 0; const Point point : places.site_positions) {
    const auto [at, first] = lone_sites.try_emplace({point.x, point.y}, Site{site++});
    at->second = first ? at->second : std::nullopt;
    reach = std::max(reach, distance(point, places.site_positions.front()));
  }
  const bool has_ids = table.find("id").has_value();
  for (std::size_t row = 0; const Point point : places.positions) {
    const auto named = has_ids ? domain.sites.find(table.id(row)) : std::nullopt;
    if (named && distance(point, places.site_positions[*named]) > reach / 100) {
      table.fail(row, table.column("id"),
                 fmt::format("names a {} that is not at this row's position", domain.sites.noun()));
    }
    const auto there = lone_sites.find({point.x, point.y});
    const bool unnamed = !has_ids || table.id(row).empty();
    places.sites.push_back(named                                  ? Site{*named}
                           : unnamed && there != lone_sites.end() ? there->second
                                                                  : std::nullopt);
    ++row;
  }
  return places;
}

}  // namespace

RowPlaces locate_rows(const Table& table, const std::vector<bool>& wanted, const Domain& domain) {
  std::optional<RowPlaces> named = by_id(table, wanted, domain);
  return named ? *std::move(named) : by_position(table, domain);
}

}  // namespace sonde
