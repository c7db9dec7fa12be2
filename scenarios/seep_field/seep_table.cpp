#include "sonde/scenarios/seep_field/seep_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "sonde/core/spelling.h"
#include "sonde/core/table_slips.h"
#include "sonde/scenarios/common/site_sensors.h"
#include "sonde/scenarios/common/site_table.h"
#include "sonde/scenarios/seep_field/margin.h"

namespace sonde {
namespace {

/// The first sites, or the first with a seep and the first without.
std::vector<bool> choose_surveyed(const Options& options, std::span<const SeepSite> sites) {
  const std::int64_t wanted = options.integer("surveyed");
  if (wanted > std::ssize(sites)) {
    options.fail("surveyed", fmt::format("'surveyed' is {}, but the 'count' of sites is only {}",
                                         wanted, sites.size()));
  }
  const bool by_kind = options.has("surveyed_seeps");
  std::int64_t seeps = by_kind ? options.integer("surveyed_seeps") : 0;
  std::int64_t others = wanted - seeps;
  if (others < 0) {
    options.fail("surveyed_seeps", "'surveyed_seeps' cannot be more than 'surveyed'");
  }
  std::vector<bool> surveyed;
  for (const SeepSite& site : sites) {
    std::int64_t& left = by_kind && site.seep ? seeps : others;
    surveyed.push_back(left-- > 0);
  }
  if (seeps > 0 || others > 0) {
    options.fail("surveyed_seeps",
                 fmt::format("this field has too few sites {} a seep; raise 'count'",
                             seeps > 0 ? "with" : "without"));
  }
  return surveyed;
}

std::string generated_seep_csv(const Options& options) {
  const std::vector<SeepSite> sites =
      Margin(options.integer("seed")).sites(options.integer("count"));
  const std::vector<bool> surveyed = choose_surveyed(options, sites);
  std::string csv = "id,x,y,depth,cluster,risk,mound,pockmark,fault,backscatter,seep,surveyed\n";
  for (std::size_t row = 0; row < sites.size(); ++row) {
    const SeepSite& site = sites[row];
    csv += fmt::format("s{},{},{},{},{:c},{},{:d},{:d},{:d},{:d},{:d},{:d}\n", row + 1,
                       site.position.x, site.position.y, site.depth, 'A' + site.cluster,
                       options.number(site.steep ? "steep_risk" : "gentle_risk"), site.mound,
                       site.pockmark, site.fault, site.backscatter, site.seep, surveyed[row]);
  }
  return csv;
}

bool was_surveyed(const Table& table, std::size_t row) {
  if (const std::optional<std::size_t> surveyed = table.find("surveyed")) {
    return table.optional_flag(row, *surveyed).value_or(false);
  }
  const std::optional<std::size_t> seep = table.find("seep");
  return seep && table.optional_flag(row, *seep);
}

void check_seep_depths(const Table& table) {
  const std::size_t column = table.column("depth");
  const std::vector<double> depths = table.numbers(column);
  for (std::size_t row = 0; row < depths.size(); ++row) {
    if (depths[row] < 0) {
      table.fail(row, column, "is negative; give depths in metres below the surface");
    }
  }
}

/// These columns may be left out, so one headed "Seeps" would otherwise go unused without a word.
void check_not_misnamed(const Table& table, const std::string& name) {
  if (table.find(name)) {
    return;
  }
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& heading = table.header()[column];
    bool flags = folded(heading).find(name) != std::string::npos;
    for (std::size_t row = 0; flags && row < table.rows(); ++row) {
      const std::string_view cell = table.text(row, column);
      flags = spells_missing(cell) || spelled_flag(cell).has_value();
    }
    if (flags) {
      throw InputError(table.where_header(),
                       fmt::format("the header has {1} but no '{0}'; if they are the same, add "
                                   "columns = {{{0} = {2}}}, and if not, rename it",
                                   name, in_quotes(heading), spell(heading)));
    }
  }
}

}  // namespace

Table seep_table(const Options& options) {
  std::vector<std::string> names = site_columns(options);
  names.insert(names.end(), {"depth", "cluster", "risk", "seep", "surveyed"});
  names.insert(names.end(), seep_signs.begin(), seep_signs.end());
  std::ranges::move(SiteSensors::attributes(options), std::back_inserter(names));
  if (options.has("sites")) {
    return read_table(options, "sites", names);
  }
  if (!options.names("columns").empty()) {
    options.fail("columns", "'columns' renames the columns of 'sites', which is not given");
  }
  return {generated_seep_csv(options), "the generated sites", names};
}

Domain read_seep_sites(const Table& table, const std::vector<std::string>& sensed) {
  std::vector<std::string> hidden = sensed;
  hidden.insert(hidden.end(), {"seep", "surveyed"});
  Domain domain = read_sites(table, hidden);
  domain.areas = read_site_areas(table, hidden);
  check_seep_depths(table);
  check_not_misnamed(table, "seep");
  for (const char* sign : seep_signs) {
    check_not_misnamed(table, sign);
  }
  std::vector<double> surveyed;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    surveyed.push_back(was_surveyed(table, row) ? 1 : 0);
    for (const char* sign : seep_signs) {
      const std::optional<std::size_t> column = table.find(sign);
      if (column && std::ranges::count(sensed, sign) == 0 && !table.optional_flag(row, *column)) {
        throw InputError(table.where(row),
                         fmt::format("'{}' is missing; give it at every site, or add a "
                                     "[[scenario.sensor]] that reads it",
                                     sign));
      }
    }
  }
  domain.columns.push_back({"surveyed", std::move(surveyed)});
  return domain;
}

std::vector<Reading> read_earlier_dives(const Table& table, const Domain& domain) {
  std::vector<Reading> readings;
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
      const std::string& name = domain.attributes[attribute];
      const bool sign = std::ranges::count(seep_signs, name) > 0;
      const std::optional<std::size_t> column = table.find(name);
      if (!column || !(sign || name == "seep") || !was_surveyed(table, row)) {
        continue;
      }
      if (const std::optional<bool> shown = table.optional_flag(row, *column)) {
        readings.push_back(
            {{Attribute{attribute}, Site{row}, domain.traits[attribute].noise}, *shown ? 1 : 0});
      }
    }
  }
  return readings;
}

std::vector<DiveVehicle::Dive> read_dives(const Table& table, bool with_clusters) {
  std::vector<DiveVehicle::Dive> dives(table.rows());
  if (const std::optional<std::size_t> column = optional_column(table, "risk")) {
    const std::vector<std::optional<double>> risks = table.optional_numbers(*column);
    for (std::size_t row = 0; row < dives.size(); ++row) {
      dives[row].risk = risks[row].value_or(0);
      if (dives[row].risk < 0 || dives[row].risk > 1) {
        table.fail(row, *column, "is not a chance from 0 to 1");
      }
    }
  }
  std::vector<std::string_view> clusters;
  for (std::size_t row = 0; with_clusters && row < dives.size(); ++row) {
    const std::size_t column = table.column("cluster");
    const std::string_view name = table.text(row, column);
    if (name.empty()) {
      throw InputError(table.where(row), "'cluster' is missing, and reenter = false needs it");
    }
    const auto number = std::ranges::find(clusters, name) - clusters.begin();
    if (number == std::numeric_limits<std::uint32_t>::digits) {
      table.fail(row, column, fmt::format("is over the limit of {} clusters", number));
    }
    if (number == std::ssize(clusters)) {
      clusters.push_back(name);
    }
    dives[row].cluster = 1U << number;
  }
  return dives;
}

}  // namespace sonde
