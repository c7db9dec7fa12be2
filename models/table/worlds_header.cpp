#include "sonde/models/table/worlds_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <unordered_map>
#include <utility>

#include "sonde/core/spelling.h"

namespace sonde {
namespace {

/// Finds ids as a header may spell them.
class LooseNames {
 public:
  explicit LooseNames(const Names& names) : names_(names) {
    for (const auto ids : {names.all(), names.aliases()}) {
      std::ranges::for_each(ids, [this](const std::string& id) { note(id); });
    }
  }

  /// Takes in an id that the names have gained.
  void note(const std::string& id) {
    const auto [entry, fresh] = loose_.emplace(folded(id), names_.index(id));
    if (!fresh && entry->second != names_.index(id)) {
      entry->second.reset();
    }
  }

  [[nodiscard]] std::optional<std::uint32_t> find(const std::string& spelling) const {
    if (const auto exact = names_.find(spelling)) {
      return exact;
    }
    const auto entry = loose_.find(folded(spelling));
    return entry == loose_.end() ? std::nullopt : entry->second;
  }

 private:
  const Names& names_;
  std::unordered_map<std::string, std::optional<std::uint32_t>> loose_;
};

/// As "7", "-.5", "10%" and "1/7" do.
bool starts_as_number(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-.,~<> ");
  return first < cell.size() && std::isdigit(static_cast<unsigned char>(cell[first])) != 0;
}

/// Whether a name is "weight" but for two slips, or holds it.
bool near_weight(const std::string& name) {
  constexpr std::string_view weight = weight_column;
  const std::string letters = folded(name);
  if (letters.find(weight) != std::string::npos) {
    return true;
  }
  const std::size_t missing = std::ranges::count_if(
      weight, [&](char letter) { return letters.find(letter) == std::string::npos; });
  return letters.starts_with('w') && letters.size() <= weight.size() + 1 && missing <= 1;
}

/// Whether a column is free text, and so cannot be a misspelled site or weight.
bool holds_remarks(const Table& table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view cell = table.text(row, column);
    if (spelled_flag(cell) || spelled_number(cell, '.') || starts_as_number(cell)) {
      return false;
    }
  }
  return !near_weight(table.header()[column]);
}

class HeaderReader {
 public:
  HeaderReader(const Table& table, Domain& domain)
      : table_(table), domain_(domain), sites_(domain.sites), attributes_(domain.attributes) {}

  /// Nothing for weights and remarks. A site's id alone stands for the first attribute there.
  std::optional<Probe> probe_of(std::size_t column) {
    const std::string& name = table_.header()[column];
    if (name.empty() || name == weight_column) {
      return std::nullopt;
    }
    if (const auto site = sites_.find(name)) {
      return Probe{.site = Site{*site}};
    }
    const std::size_t at = name.find('@');
    if (const auto site = at < name.size() ? sites_.find(name.substr(at + 1)) : std::nullopt) {
      return Probe{.attribute = attribute_named(name.substr(0, at)), .site = Site{*site}};
    }
    if (!holds_remarks(table_, column)) {
      throw InputError(table_.where_header(), why_unknown(name));
    }
    return std::nullopt;
  }

 private:
  Attribute attribute_named(const std::string& name) {
    if (const auto known = attributes_.find(name)) {
      return Attribute{*known};
    }
    const Attribute added = domain_.add_attribute(name, {}, table_.where_header());
    attributes_.note(name);
    return added;
  }

  [[nodiscard]] std::string why_unknown(const std::string& name) const {
    const Names& sites = domain_.sites;
    if (const std::size_t at = name.find('@'); at < name.size()) {
      return unknown_name(sites.noun(), name.substr(at + 1), sites.all());
    }
    if (near_weight(name)) {
      return fmt::format("unknown column {}; did you mean '{}'?", in_quotes(name), weight_column);
    }
    return fmt::format("{}\n  if it holds the weights, add columns = {{weight = {}}}",
                       unknown_name(sites.noun(), name, sites.all()), spell(name));
  }

  const Table& table_;
  Domain& domain_;
  LooseNames sites_;
  LooseNames attributes_;
};

using ColumnsByCell = std::map<std::pair<Attribute, Site>, std::size_t>;

void check_complete(const Table& table, const ColumnsByCell& columns, const Domain& domain) {
  const std::size_t sites = domain.sites.size();
  const std::size_t missing = domain.attributes.size() * sites - columns.size();
  for (std::size_t cell = 0; cell < columns.size() + missing; ++cell) {
    if (!columns.contains(
            {static_cast<Attribute>(cell / sites), static_cast<Site>(cell % sites)})) {
      const std::string& attribute = domain.attributes[cell / sites];
      const std::string& site = domain.sites[cell % sites];
      throw InputError(
          table.where_header(),
          fmt::format("no column gives {} at the {} {}{}; name it {}", in_quotes(attribute),
                      domain.sites.noun(), in_quotes(site),
                      missing > 1 ? fmt::format(", and {} more are missing", missing - 1) : "",
                      in_quotes(domain.attributes.size() > 1 ? fmt::format("{}@{}", attribute, site)
                                                             : site)));
    }
  }
}

}  // namespace

std::vector<std::string> worlds_columns(const Domain& domain) {
  std::vector<std::string> names{weight_column};
  for (const auto ids : {domain.sites.all(), domain.sites.aliases()}) {
    for (const std::string& id : ids) {
      names.push_back(id);
      for (const std::string& attribute : domain.attributes.all()) {
        names.push_back(fmt::format("{}@{}", attribute, id));
      }
    }
  }
  return names;
}

std::vector<ValueColumn> read_worlds_header(const Table& table, Domain& domain) {
  HeaderReader reader(table, domain);
  ColumnsByCell by_cell;
  std::vector<ValueColumn> columns;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (const std::optional<Probe> probe = reader.probe_of(column)) {
      const auto [first, fresh] = by_cell.emplace(std::pair(probe->attribute, probe->site), column);
      columns.push_back({column, *probe, fresh ? std::nullopt : std::optional(first->second)});
    }
  }
  check_complete(table, by_cell, domain);
  return columns;
}

}  // namespace sonde
