#include "sonde/models/table/worlds_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <unordered_set>

#include "sonde/core/spelling.h"
#include "sonde/core/table.h"

namespace sonde {
namespace {

const std::string weight_column = "weight";

/// Every name that a column may have.
std::vector<std::string> column_names(const Domain& domain) {
  std::vector<std::string> names{weight_column};
  for (const auto ids : {domain.sites.all(), domain.sites.aliases()}) {
    for (const std::string& id : ids) {
      if (domain.attributes.size() == 1) {
        names.push_back(id);
      }
      for (const std::string& attribute : domain.attributes.all()) {
        names.push_back(fmt::format("{}@{}", attribute, id));
      }
    }
  }
  return names;
}

Probe probe_named(const std::string& name, const Domain& domain, const Location& where) {
  const std::size_t at = name.find('@');
  if (domain.attributes.size() == 1 && domain.sites.find(name)) {
    return {.site = Site{domain.sites.index(name)}};
  }
  if (at != std::string::npos) {
    return {.attribute = Attribute{domain.attributes.index(name.substr(0, at), where)},
            .site = Site{domain.sites.index(name.substr(at + 1), where)}};
  }
  if (domain.attributes.size() > 1) {
    throw InputError(where, fmt::format("with several attributes, the column {} must be named "
                                        "attribute@{}",
                                        in_quotes(name), domain.sites.noun()));
  }
  std::vector<std::string> names = column_names(domain);
  std::erase_if(names, [](const auto& other) { return other.find('@') != std::string::npos; });
  throw InputError(where, unknown_name(domain.sites.noun(), name, names));
}

/// Whether a column is free text, and so cannot be a misspelled site or weight.
bool holds_remarks(const Table& table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view cell = table.text(row, column);
    if (spelled_flag(cell) || spelled_number(cell, '.') || spelled_number(cell, ',')) {
      return false;
    }
  }
  return true;
}

/// A column of values.
struct Source {
  std::size_t column = 0;
  Probe probe;
  std::optional<std::size_t> twin;  ///< An earlier column for the same site, by another id.
};

std::vector<Source> find_sources(const Table& table, const Domain& domain) {
  const std::size_t sites = domain.sites.size();
  std::vector<std::optional<std::size_t>> columns(domain.attributes.size() * sites);
  const std::vector<std::string> names = column_names(domain);
  const std::unordered_set<std::string_view> known(names.begin(), names.end());
  std::vector<Source> sources;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (!name.empty() && name != weight_column &&
        (known.contains(name) || !holds_remarks(table, column))) {
      const Probe probe = probe_named(name, domain, table.where_header());
      auto& earlier = columns[index(probe.attribute) * sites + index(probe.site)];
      sources.push_back({.column = column, .probe = probe, .twin = earlier});
      earlier = column;
    }
  }
  if (const auto gap = std::ranges::find(columns, std::optional<std::size_t>());
      gap != columns.end()) {
    const auto cell = static_cast<std::size_t>(gap - columns.begin());
    const auto others = std::ranges::count(columns, std::optional<std::size_t>()) - 1;
    throw InputError(
        table.where_header(),
        fmt::format("no column gives {} at the {} {}{}", in_quotes(domain.attributes[cell / sites]),
                    domain.sites.noun(), in_quotes(domain.sites[cell % sites]),
                    others > 0 ? fmt::format(", and {} more are missing", others) : ""));
  }
  return sources;
}

StoredBank read_bank(const Table& table, const Domain& domain) {
  const std::vector<Source> sources = find_sources(table, domain);
  StoredBank bank(table.rows(), std::vector(domain.attributes.size(), ValueType::binary),
                  domain.sites.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const auto& [column, probe, twin] : sources) {
      const bool value = table.flag(row, column);
      if (twin && table.flag(row, *twin) != value) {
        table.fail(row, column,
                   fmt::format("disagrees with column {} for the same {}",
                               in_quotes(table.header()[*twin]), domain.sites.noun()));
      }
      bank.writable_bits(probe.attribute, probe.site)[row / word_bits] |= Word{value}
                                                                          << (row % word_bits);
    }
  }
  return bank;
}

std::vector<double> read_weights(const Table& table) {
  const std::optional<std::size_t> column = table.find(weight_column);
  if (!column) {
    return std::vector<double>(table.rows(), 1.0);
  }
  std::vector<double> weights = table.numbers(*column);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] < 0) {
      table.fail(row, *column, "is negative");
    }
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0 || !std::isfinite(total)) {
    throw InputError(table.where_header(),
                     total == 0 ? "every weight is 0" : "the weights are too large to add up");
  }
  return weights;
}

}  // namespace

std::vector<Option> worlds_file_options() {
  return {{.name = "worlds",
           .type = OptionType::file,
           .help = "a table with a row a world: a column a site, and `weight` if they differ",
           .required = true},
          columns_option()};
}

WeightedWorlds read_worlds_file(const Options& options, const Domain& domain) {
  const Table table = read_table(options, "worlds", column_names(domain));
  if (table.rows() == 0) {
    throw InputError(table.where_header(), "there are no worlds below the header");
  }
  return {.bank = read_bank(table, domain), .weights = read_weights(table)};
}

}  // namespace sonde
