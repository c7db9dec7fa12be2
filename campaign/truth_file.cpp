#include "sonde/campaign/truth_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "sonde/core/file.h"
#include "sonde/sim/world/one_world.h"

namespace sonde {
namespace {

using Values = std::vector<std::optional<double>>;

Table read_truth_table(const Options& options, const Renames& inherited, const Domain& domain) {
  std::vector<std::string> names{"id"};
  std::ranges::copy(domain.attributes.all(), std::back_inserter(names));
  const Renames own = options.names("columns");
  Renames renames = own;
  std::ranges::copy_if(inherited, std::back_inserter(renames), [&](const auto& rename) {
    return std::ranges::count(names, rename.first) > 0 &&
           std::ranges::count(own, rename.first, &Renames::value_type::first) == 0;
  });
  const std::filesystem::path file = options.file("file");
  Table table(read_file(file, most_table_megabytes), file.string(), names, renames);
  for (const auto& [ours, theirs] : own) {
    if (std::ranges::count(names, ours) == 0) {
      options.fail("columns", unknown_name("key of 'columns'", ours, names));
    }
    if (!table.renamed(ours)) {
      options.fail("columns", unknown_name("column", theirs, table.header()));
    }
  }
  return table;
}

/// The site of each row. Every site has a row.
std::vector<Site> sites_of_rows(const Table& table, const Names& sites) {
  const bool numbered = !table.find("id");
  std::vector<Site> of_rows;
  std::vector<bool> listed(sites.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    // Matching numbered rows to ids in any other order would pair them with the wrong sites.
    if (numbered && (table.rows() != sites.size() || sites.find(table.id(row)) != row)) {
      throw InputError(table.where_header(),
                       fmt::format("with no column 'id', there must be {} rows and the {}s must be "
                                   "numbered from 1; if the ids have another name, add columns = "
                                   "{{id = \"that name\"}}",
                                   sites.size(), sites.noun()));
    }
    of_rows.push_back(Site{sites.index(table.id(row), table.where(row))});
    listed[index(of_rows.back())] = true;
  }
  if (const auto gap = std::find(listed.begin(), listed.end(), false); gap != listed.end()) {
    throw InputError(table.where_header(),
                     fmt::format("no row gives the {} {}; if its values are unknown, add a row "
                                 "with empty cells",
                                 sites.noun(), in_quotes(sites[gap - listed.begin()])));
  }
  return of_rows;
}

Values read_numbers(const Table& table, std::size_t column, bool whole) {
  Values values = table.optional_numbers(column);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double value = values[row].value_or(0);
    if (std::abs(value) > largest_real) {
      table.fail(row, column, fmt::format("is over the limit of {:g}", largest_real));
    }
    if (whole && value != std::floor(value)) {
      table.fail(row, column, "is not a whole number");
    }
  }
  return values;
}

Values read_by_row(const Table& table, std::size_t column, const AttributeTraits& traits) {
  if (traits.type == ValueType::real && traits.labels.empty()) {
    return read_numbers(table, column, traits.whole);
  }
  Values values(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (traits.labels.empty()) {
      values[row] = table.optional_flag(row, column);
    } else {
      values[row] = table.optional_label(row, column, traits.labels);
    }
  }
  return values;
}

/// A site may have several rows, as a road listed in both directions does, if they agree.
Values read_by_site(const Table& table, std::span<const Site> sites, Attribute attribute,
                    const Domain& domain) {
  const std::size_t column = table.column(domain.attributes[index(attribute)]);
  const Values by_row = read_by_row(table, column, domain.traits[index(attribute)]);
  Values values(domain.sites.size());
  for (std::size_t row = 0; row < by_row.size(); ++row) {
    std::optional<double>& value = values[index(sites[row])];
    if (!value) {
      value = by_row[row];
    } else if (by_row[row] && by_row[row] != value) {
      table.fail(row, column, "disagrees with an earlier row for this " + domain.sites.noun());
    }
  }
  return values;
}

}  // namespace

std::vector<Option> truth_file_options() {
  return {{.name = "file",
           .type = OptionType::file,
           .help = "real values: id, and a column an attribute; an empty cell is a gap",
           .required = true},
          columns_option()};
}

Truth read_truth_file(const Options& options, const Renames& inherited,
                      const std::shared_ptr<const Domain>& domain, std::span<const Reading> known) {
  const Table table = read_truth_table(options, inherited, *domain);
  const std::vector<Site> sites = sites_of_rows(table, domain->sites);
  std::vector<ValueType> types;
  std::vector<Values> values;
  for (std::uint32_t attribute = 0; attribute < domain->attributes.size(); ++attribute) {
    types.push_back(domain->type(Attribute{attribute}));
    values.push_back(read_by_site(table, sites, Attribute{attribute}, *domain));
  }
  for (const auto& [probe, shown] : known) {
    if (auto& value = values[index(probe.attribute)][index(probe.site)];
        !value && probe.noise.exact()) {
      value = shown;
    }
  }

  StoredBank world(1, types, domain->sites.size());
  std::vector<Probe> gaps;
  for (std::uint32_t attribute = 0; attribute < types.size(); ++attribute) {
    for (std::uint32_t site = 0; site < domain->sites.size(); ++site) {
      const Probe probe{Attribute{attribute}, Site{site}};
      if (const std::optional<double> value = values[attribute][site]; !value) {
        gaps.push_back(probe);
      } else if (types[attribute] == ValueType::real) {
        world.writable_reals(probe.attribute, probe.site)[0] = static_cast<float>(*value);
      } else {
        world.writable_bits(probe.attribute, probe.site)[0] = static_cast<Word>(*value);
      }
    }
  }
  return {one_world(std::move(world), domain), std::move(gaps)};
}

}  // namespace sonde
