#include "sonde/core/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "sonde/core/dates.h"
#include "sonde/core/file.h"
#include "sonde/core/spelling.h"
#include "sonde/core/table_slips.h"
#include "sonde/core/unicode.h"

namespace sonde {
namespace {

/// Finds which of some names a spelling stands for.
class Matcher {
 public:
  explicit Matcher(std::span<const std::string> names) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      exact_.emplace(composed(names[i]), i);
      const auto [entry, fresh] = loose_.emplace(folded(names[i]), i);
      if (!fresh && entry->second && composed(names[*entry->second]) != composed(names[i])) {
        entry->second.reset();
      }
    }
  }

  /// The name spelled just so, or else the only one that differs in letter case and spaces.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& spelling) const {
    if (const auto exact = exact_.find(spelling); exact != exact_.end()) {
      return exact->second;
    }
    const auto loose = loose_.find(folded(spelling));
    return loose == loose_.end() ? std::nullopt : loose->second;
  }

 private:
  std::unordered_map<std::string, std::size_t> exact_;
  std::unordered_map<std::string, std::optional<std::size_t>> loose_;
};

std::vector<std::string> expected_names(std::span<const std::string> names,
                                        const Renames& renames) {
  std::vector<std::string> expected(names.begin(), names.end());
  for (const auto& [ours, theirs] : renames) {
    expected.push_back(theirs);
  }
  return expected;
}

/// Our name for the column that a key of `columns` renames in this file, if it renames one.
std::optional<std::string> column_of_key(const std::string& key, const TableRequest& request) {
  const std::string prefix = request.option + ".";
  const std::string ours = key.starts_with(prefix) ? key.substr(prefix.size()) : key;
  return std::ranges::count(request.names, ours) > 0 ? std::optional(ours) : std::nullopt;
}

void refuse_idle_rename(const std::string& key, const Value& theirs,
                        std::span<const TableRequest> requests, std::span<const Table> tables) {
  std::vector<std::string> our_names;
  std::vector<std::string> their_names;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    std::ranges::copy(requests[i].names, std::back_inserter(our_names));
    if (const auto ours = column_of_key(key, requests[i])) {
      if (tables[i].renamed(*ours)) {
        return;
      }
      std::ranges::copy(tables[i].header(), std::back_inserter(their_names));
    }
  }
  throw InputError(theirs.where,
                   their_names.empty()
                       ? unknown_name("key of 'columns'", key, our_names)
                       : unknown_name("column", std::get<std::string>(theirs.data), their_names));
}

/// The cells as `spelled` reads them, up to the first that is neither readable nor missing.
template <class Convention>
std::vector<std::optional<double>> leading_values(const Table& table, std::size_t column,
                                                  std::optional<double> (*spelled)(std::string_view,
                                                                                   Convention),
                                                  Convention convention) {
  std::vector<std::optional<double>> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::optional<double> value = spelled(table.text(row, column), convention);
    if (!value && !spells_missing(table.text(row, column))) {
      break;
    }
    values.push_back(value);
  }
  return values;
}

std::vector<double> all_present(const Table& table, std::size_t column,
                                std::span<const std::optional<double>> cells,
                                std::string_view cause) {
  std::vector<double> values;
  values.reserve(cells.size());
  for (const std::optional<double>& cell : cells) {
    if (!cell) {
      table.fail(values.size(), column, cause);
    }
    values.push_back(*cell);
  }
  return values;
}

void compose_cells(Csv& csv) {
  if (is_ascii(csv.bytes)) {
    return;
  }
  const std::string written = std::exchange(csv.bytes, {});
  csv.bytes.reserve(written.size());
  for (std::uint32_t start = 0; std::uint32_t & end : csv.ends) {
    csv.bytes += composed(std::string_view(written).substr(start, end - start));
    start = std::exchange(end, static_cast<std::uint32_t>(csv.bytes.size()));
  }
}

bool spells_date(std::string_view text) {
  return spelled_date(text, DayOrder::day_first) || spelled_date(text, DayOrder::month_first);
}

}  // namespace

Table::Table(std::string_view text, std::string file, std::span<const std::string> names,
             const Renames& renames)
    : file_(std::move(file)),
      csv_(parse_csv(text, file_, expected_names(names, renames))),
      written_(csv_.header) {
  compose_cells(csv_);
  const Matcher ours(names);
  for (std::string& name : csv_.header) {
    name = composed(name);
    if (const auto match = ours.find(name)) {
      name = names[*match];
    }
  }
  rename(written_, renames);
  for (std::size_t i = 0; i < csv_.header.size(); ++i) {
    const std::string& name = csv_.header[i];
    if (!name.empty() && !columns_.emplace(name, i).second) {
      throw InputError(where_header(), fmt::format("columns {} and {} are both named {}",
                                                   columns_[name] + 1, i + 1, in_quotes(name)));
    }
  }
  refuse_summary_row(*this);
}

void Table::rename(std::span<const std::string> written, const Renames& renames) {
  const Matcher theirs(written);
  std::unordered_map<std::size_t, std::string> new_names;
  for (const auto& [ours, name] : renames) {
    const std::optional<std::size_t> column = theirs.find(name);
    if (!column) {
      continue;
    }
    if (std::ranges::count(written, composed(written[*column]), composed) > 1) {
      throw InputError(where_header(), "two columns are named " + in_quotes(name));
    }
    if (!new_names.emplace(*column, ours).second) {
      throw InputError(where_header(),
                       fmt::format("the column {} is renamed twice", in_quotes(name)));
    }
    renamed_.insert(ours);
  }
  for (std::size_t i = 0; i < csv_.header.size(); ++i) {
    if (const auto new_name = new_names.find(i); new_name != new_names.end()) {
      csv_.header[i] = new_name->second;
    } else if (renamed(csv_.header[i])) {
      csv_.header[i].clear();  // The renamed column takes its place.
    }
  }
}

std::optional<std::size_t> Table::find(const std::string& name) const {
  const auto entry = columns_.find(name);
  return entry == columns_.end() ? std::nullopt : std::optional(entry->second);
}

std::size_t Table::column(const std::string& name) const {
  if (const auto found = find(name)) {
    return *found;
  }
  throw InputError(where_header(),
                   fmt::format("the header has no column {} among {}; if it has another name, "
                               "add columns = {{{} = \"that name\"}}",
                               in_quotes(name), listed(csv_.header), spell_key(name)));
}

std::optional<bool> Table::optional_flag(std::size_t row, std::size_t column) const {
  return spells_missing(text(row, column)) ? std::nullopt : std::optional(flag(row, column));
}

std::optional<std::size_t> Table::optional_label(std::size_t row, std::size_t column,
                                                 std::span<const std::string> labels) const {
  const std::string_view cell = text(row, column);
  auto label = std::ranges::find(labels, cell);
  if (label == labels.end()) {
    label = std::ranges::find(labels, folded(cell), folded);
  }
  if (label != labels.end()) {
    return label - labels.begin();
  }
  if (!spells_missing(cell)) {
    fail(row, column, "is not among the labels " + listed(labels));
  }
  return std::nullopt;
}

bool Table::worded_flag(std::size_t row, std::size_t column) const {
  const std::optional<bool> flag = spelled_flag(text(row, column));
  if (!flag) {
    fail(row, column, "is not 0 or 1 (or true, false, yes, no)");
  }
  return *flag;
}

std::vector<double> Table::numbers(std::size_t column) const {
  return all_present(*this, column, optional_numbers(column), "is not a number");
}

std::vector<std::optional<double>> Table::optional_numbers(std::size_t column) const {
  std::vector<std::optional<double>> numbers = unlike_numbers(column);
  refuse_outlying_fill(*this, column, numbers);
  return numbers;
}

std::vector<std::optional<double>> Table::unlike_numbers(std::size_t column) const {
  auto with_point = leading_values(*this, column, spelled_number, '.');
  auto with_comma = leading_values(*this, column, spelled_number, ',');
  if (const std::size_t bad = std::max(with_point.size(), with_comma.size()); bad < rows()) {
    const bool mixed =
        spelled_number(text(bad, column), '.') || spelled_number(text(bad, column), ',');
    fail(bad, column, mixed ? "has another decimal mark than the rows above" : "is not a number");
  }
  auto& whole = with_point.size() == rows() ? with_point : with_comma;
  for (std::size_t row = 0; row < rows(); ++row) {
    if (const char* fault = fill_value_fault(whole[row].value_or(0))) {
      fail(row, column, fault);
    }
  }
  if (with_point.size() != with_comma.size()) {
    return std::move(whole);
  }
  // Semicolons separate cells where the comma is the decimal mark, so there a point is in doubt
  // too.
  for (std::size_t row = 0; row < rows(); ++row) {
    if (with_point[row] != with_comma[row] &&
        (csv_.separator == ';' || text(row, column).find(',') != std::string_view::npos)) {
      fail(row, column,
           fmt::format("could be {} or {}; drop the mark if it groups thousands, or else add a 0 "
                       "at the end",
                       *with_point[row], *with_comma[row]));
    }
  }
  return with_point;
}

bool Table::holds_dates(std::size_t column) const {
  for (std::size_t row = 0; row < rows(); ++row) {
    if (const std::string_view cell = text(row, column); !spells_missing(cell)) {
      return spells_date(cell) && (!spelled_number(cell, '.') ||
                                   folded(csv_.header[column]).find("date") != std::string::npos);
    }
  }
  return false;
}

std::vector<double> Table::days(std::size_t column) const {
  return all_present(*this, column, optional_days(column), "is not a date");
}

std::vector<std::optional<double>> Table::optional_days(std::size_t column) const {
  auto day_first = leading_values(*this, column, spelled_date, DayOrder::day_first);
  auto month_first = leading_values(*this, column, spelled_date, DayOrder::month_first);
  if (const std::size_t bad = std::max(day_first.size(), month_first.size()); bad < rows()) {
    fail(bad, column,
         spells_date(text(bad, column))
             ? "has its day and month in another order than the rows above"
             : "is not a date such as 2024-03-15 or 2024-03-15 14:30");
  }
  if (day_first.size() != month_first.size()) {
    return std::move(day_first.size() == rows() ? day_first : month_first);
  }
  if (const auto doubt = std::ranges::mismatch(day_first, month_first).in1;
      doubt != day_first.end()) {
    fail(static_cast<std::size_t>(doubt - day_first.begin()), column,
         "could have the day or the month first, and no other row shows which; write the dates as "
         "year-month-day");
  }
  return day_first;
}

std::string Table::id(std::size_t row) const {
  const std::optional<std::size_t> ids = find("id");
  return ids ? std::string(text(row, *ids)) : std::to_string(row + 1);
}

void Table::fail(std::size_t row, std::size_t column, std::string_view cause) const {
  const std::string_view cell = text(row, column);
  throw InputError(where(row),
                   fmt::format("column {} has {}, which {}", in_quotes(csv_.header[column]),
                               cell.empty() ? "an empty cell" : in_quotes(cell), cause));
}

Option columns_option() {
  return {.name = "columns",
          .type = OptionType::names,
          .help = "your names for the columns that Sonde reads, as in {id = \"station\"}"};
}

std::vector<Table> read_tables(const Options& options, std::span<const TableRequest> requests) {
  std::vector<Table> tables;
  for (const TableRequest& request : requests) {
    Renames renames;
    for (const auto& [key, theirs] : options.names("columns")) {
      if (const auto ours = column_of_key(key, request)) {
        renames.emplace_back(*ours, theirs);
      }
    }
    const std::filesystem::path file = options.file(request.option);
    tables.emplace_back(read_file(file, most_table_megabytes), file.string(), request.names,
                        renames);
  }
  if (options.has("columns")) {
    for (const auto& [key, theirs] : std::get<Value::Map>(options.value("columns").data)) {
      refuse_idle_rename(key, theirs, requests, tables);
    }
  }
  return tables;
}

Table read_table(const Options& options, std::string option, std::vector<std::string> names) {
  const TableRequest request{.option = std::move(option), .names = std::move(names)};
  return std::move(read_tables(options, std::span(&request, 1)).front());
}

}  // namespace sonde
