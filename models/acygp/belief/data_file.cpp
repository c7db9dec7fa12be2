#include "sonde/models/acygp/belief/data_file.h"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <string>
#include <unordered_map>

#include "sonde/core/table.h"
#include "sonde/sim/world/bank.h"

namespace sonde {
namespace {

std::vector<std::optional<double>> values_in(const Table& table, std::size_t column,
                                             ValueType type) {
  if (type == ValueType::real) {
    return table.optional_numbers(column);
  }
  std::vector<std::optional<double>> values(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    values[row] = table.optional_flag(row, column);
  }
  return values;
}

void add_readings(const Table& table, std::size_t column, Attribute attribute, const Domain& domain,
                  std::vector<Reading>& readings) {
  const Noise& noise = domain.traits[index(attribute)].noise;
  const auto values = values_in(table, column, domain.type(attribute));
  std::unordered_map<Site, std::size_t> first_rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!values[row]) {
      continue;
    }
    if (std::abs(*values[row]) > largest_real) {
      table.fail(row, column, "is too large for a reading; leave the cell empty if it is unknown");
    }
    const Site site{domain.sites.index(table.id(row), table.where(row))};
    const std::size_t first = first_rows.try_emplace(site, row).first->second;
    if (noise.exact() && values[first] != values[row]) {
      table.fail(row, column,
                 fmt::format("disagrees with line {} for the same {}, though no sensor gives this "
                             "attribute any noise",
                             table.where(first).line, domain.sites.noun()));
    }
    readings.push_back({{attribute, site, noise}, values[row]});
  }
}

}  // namespace

std::vector<Reading> read_data_file(const Options& options, const Domain& domain) {
  std::vector<std::string> names(domain.attributes.all().begin(), domain.attributes.all().end());
  names.emplace_back("id");
  const Table table = read_table(options, "data", names);
  std::vector<Reading> readings;
  bool any_column = false;
  for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
    if (const std::optional<std::size_t> column = table.find(domain.attributes[attribute])) {
      add_readings(table, *column, Attribute{attribute}, domain, readings);
      any_column = true;
    }
  }
  if (!any_column) {
    (void)table.column(names.front());  // Throws, and says how to rename a column.
  }
  return readings;
}

}  // namespace sonde
