#include "sonde/scenarios/common/site_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "sonde/core/positions.h"
#include "sonde/core/spelling.h"

namespace sonde {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

bool spells_number(std::string_view cell) {
  return spelled_number(cell, '.') || spelled_number(cell, ',');
}

/// Whether every cell that is not missing passes a test.
template <class Test>
bool all_cells(const Table& table, std::size_t column, Test test) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (const std::string_view cell = table.text(row, column);
        !test(cell) && !spells_missing(cell)) {
      return false;
    }
  }
  return true;
}

/// Names the first cell that is no number, if at least half are.
std::string stray_cell(const Table& table, std::size_t column) {
  std::size_t numbers = 0;
  std::vector<std::size_t> others;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (const std::string_view cell = table.text(row, column); spells_number(cell)) {
      ++numbers;
    } else if (!spells_missing(cell)) {
      others.push_back(row);
    }
  }
  if (numbers < others.size()) {
    return {};
  }
  const Location where = table.where(others.front());
  return fmt::format("column {} holds labels because {}:{} has {}, which is not a number",
                     in_quotes(table.header()[column]), where.file, where.line,
                     in_quotes(table.text(others.front(), column)));
}

KnownColumn read_column(const Table& table, std::size_t column) {
  const std::string& name = table.header()[column];
  std::vector<double> numbers(table.rows());
  if (all_cells(table, column, spells_number)) {
    std::ranges::transform(table.optional_numbers(column), numbers.begin(),
                           [](std::optional<double> number) { return number.value_or(unknown); });
    return {name, std::move(numbers)};
  }
  if (all_cells(table, column, spelled_flag)) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::optional<bool> flag = table.optional_flag(row, column);
      numbers[row] = flag ? static_cast<double>(*flag) : unknown;
    }
    return {name, std::move(numbers)};
  }
  std::vector<std::string> texts(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!spells_missing(table.text(row, column))) {
      texts[row] = table.text(row, column);
    }
  }
  return {name, std::move(texts), stray_cell(table, column)};
}

/// Lets a query call the column "Max Depth" max_depth, unless another column has that name.
void add_plain_names(std::vector<KnownColumn>& columns) {
  std::unordered_map<std::string, std::size_t> claims;
  for (const KnownColumn& column : columns) {
    ++claims[folded(column.name)];
  }
  for (std::size_t i = 0, written = columns.size(); i < written; ++i) {
    if (const std::string plain = folded(columns[i].name);
        plain != columns[i].name && claims[plain] == 1) {
      columns.push_back({plain, columns[i].values, columns[i].stray_cell});
    }
  }
}

/// Not words that name regions, as they do in many tables, and not what a sensor is to find out.
bool could_be_areas(const Table& table, std::size_t column,
                    const std::vector<std::string>& sensed) {
  const auto is_word = [](std::string_view cell) { return !spells_number(cell); };
  return std::ranges::count(sensed, table.header()[column]) == 0 &&
         !all_cells(table, column, is_word);
}

/// Such as "Area (km2)" or "cell_area", but not "area_id" or "leaf_area".
bool names_site_areas(std::string_view name) {
  std::string letters = folded(name);
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  std::string_view rest = letters;
  const auto take_any = [&](std::initializer_list<std::string_view> words) {
    const auto* word = std::ranges::find_if(words, [&](auto one) { return rest.starts_with(one); });
    rest.remove_prefix(word == words.end() ? 0 : word->size());
    return word != words.end();
  };
  take_any({"cell", "site", "plot", "shape", "surface"});
  if (!take_any({"area"})) {
    return false;
  }
  take_any({"in"});
  take_any({"square", "sq"});
  take_any({"km", "mi", "m", "ft", "hectares", "ha", "acres"});
  return rest.empty() || rest == "sq";
}

/// One that `columns` has named is meant to be something else.
void refuse_unused_areas(const Table& table, const std::vector<std::string>& sensed) {
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (names_site_areas(name) && !table.renamed(name) && could_be_areas(table, column, sensed) &&
        all_cells(table, column, spells_number)) {
      throw InputError(table.where_header(),
                       fmt::format("the column {0} would not weight means, as 'area' does; add "
                                   "columns = {{area = {1}}}, or if it should not, columns = "
                                   "{{{2} = {1}}}",
                                   in_quotes(name), spell(name), spell_key(name)));
    }
  }
}

}  // namespace

std::vector<std::string> site_columns(const Options& options) {
  constexpr std::string_view own_prefix = "sites.";
  std::vector<std::string> names = position_columns();
  names.insert(names.begin(), {"id", "area"});
  for (const auto& [ours, theirs] : options.names("columns")) {
    if (!ours.starts_with("links.")) {
      names.push_back(ours.substr(ours.starts_with(own_prefix) ? own_prefix.size() : 0));
    }
  }
  return names;
}

bool has_positions(const Table& table) {
  return std::ranges::any_of(position_columns(),
                             [&](const std::string& name) { return table.find(name).has_value(); });
}

Domain read_sites(const Table& table, const std::vector<std::string>& sensed) {
  if (table.rows() == 0) {
    throw InputError(table.where_header(), "there are no sites below the header");
  }
  Domain domain;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    domain.sites.add(table.id(row), table.where(row));
  }
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (!name.empty() && name != "id" && std::ranges::count(sensed, name) == 0) {
      domain.columns.push_back(read_column(table, column));
    }
  }
  add_plain_names(domain.columns);
  return domain;
}

std::vector<double> read_site_areas(const Table& table, const std::vector<std::string>& sensed) {
  const std::optional<std::size_t> column = table.find("area");
  if (!column || !could_be_areas(table, *column, sensed)) {
    refuse_unused_areas(table, sensed);
    return {};
  }
  std::vector<double> areas = table.numbers(*column);
  for (std::size_t row = 0; row < areas.size(); ++row) {
    if (areas[row] <= 0) {
      table.fail(row, *column, "is not above 0");
    }
  }
  return areas;
}

}  // namespace sonde
