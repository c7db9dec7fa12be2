#include "sonde/live/log_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "sonde/core/file.h"
#include "sonde/core/spelling.h"
#include "sonde/core/table.h"
#include "sonde/core/unicode.h"
#include "sonde/live/log_dates.h"

namespace sonde {
namespace {

/// Less the apostrophe that keeps a spreadsheet from running it.
std::string unguarded_text(std::string_view cell) {
  const bool guarded = cell.starts_with('\'') && cell.find_first_of("=@+-") == 1;
  return std::string(cell.substr(guarded ? 1 : 0));
}

/// Keeps the rows with the `wanted` value, and returns the one that they all have.
std::optional<std::string> narrow_rows(const Table& table, const std::string& name,
                                       const std::optional<std::string>& wanted,
                                       std::vector<std::size_t>& rows) {
  const std::optional<std::size_t> column = table.find(name);
  if (!column) {
    return std::nullopt;
  }
  const auto cell = [&](std::size_t row) {
    const std::string_view text = table.text(row, *column);
    return unguarded_text(name == "planner" ? text : without_zero_decimals(text));
  };
  std::set<std::string> seen;
  std::ranges::transform(rows, std::inserter(seen, seen.end()), cell);
  seen.erase("");
  const std::vector<std::string> values(seen.begin(), seen.end());
  // A crew may go on with another planner or case, but another trial is another world.
  if (values.empty() || (values.size() == 1 && (!wanted || name != "trial"))) {
    return values.empty() ? wanted : values.front();
  }
  if (!wanted || !seen.contains(*wanted)) {
    throw InputError(
        table.where_header(),
        fmt::format("a log is of one mission, and its column '{0}' has {1}{2}; choose "
                    "one with --{0}",
                    name, listed(values), wanted ? " but not " + in_quotes(*wanted) : ""));
  }
  std::erase_if(rows, [&](std::size_t row) {
    if (cell(row).empty()) {
      table.fail(row, *column, "does not say which mission the row is of");
    }
    return cell(row) != *wanted;
  });
  return wanted;
}

std::vector<std::size_t> rows_of_one_mission(const Table& table, const Study& study,
                                             LiveOptions& options, LogLayout& layout) {
  std::vector<std::size_t> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const auto narrow = [&](const std::string& name, const std::optional<std::string>& wanted) {
    return layout.labels[name] = narrow_rows(table, name, wanted, rows).value_or("");
  };
  const auto spelled = [](const auto& number) {
    return number ? std::optional(std::to_string(*number)) : std::nullopt;
  };
  const std::string planner = narrow(
      "planner", options.planner.empty() ? std::nullopt : std::optional(composed(options.planner)));
  if (options.planner.empty() &&
      std::ranges::count(study.cases.front().planners, planner, &NamedPlanner::name) > 0) {
    options.planner = planner;
  }
  const std::string in = narrow("case", spelled(options.case_index));
  for (std::size_t at = 0; at < study.cases.size() && !options.case_index; ++at) {
    options.case_index = in == std::to_string(at) ? std::optional(at) : std::nullopt;
  }
  narrow("trial", spelled(options.trial));
  if (constexpr std::size_t most_rows = 1'000'000; rows.size() > most_rows) {
    throw InputError(table.where(rows[most_rows]),
                     fmt::format("the mission is over the limit of {} rows", most_rows));
  }
  return rows;
}

/// Whether it is only a remark, such as "weather day".
bool says_nothing(const LogRow& row) {
  return row.to.empty() && row.event.empty() && !row.step && !row.failed && !row.details.risk &&
         std::ranges::none_of(row.readings,
                              [](const LoggedReading& one) { return one.value || one.name.site; });
}

/// Gives a table's cells their meaning.
class LogCells {
 public:
  LogCells(const Table& table, const LiveSetup& setup)
      : table_(table),
        domain_(setup.domain()),
        late_(setup.operation().delay_s > 0),
        site_(table.find("site") ? table.find("site") : table.find("id")) {
    if (const std::optional<std::size_t> column = table.find("value")) {
      add_values(*column, std::nullopt);
    }
    for (std::uint32_t at = 0; at < domain_.attributes.size() && !table.find("value"); ++at) {
      if (const std::optional<std::size_t> column = table.find(domain_.attributes[at])) {
        add_values(*column, Attribute{at});
      }
    }
    if (!site_ && !own_column("to")) {
      throw InputError(table.where_header(),
                       "a log needs a column 'site' for what was read, or 'to' for where the "
                       "vehicle went; the header has " +
                           listed(table.written_header()));
    }
    if (site_ && values_.empty()) {
      throw InputError(table.where_header(),
                       "a log needs a column 'value', or a column for each attribute read: " +
                           listed(domain_.attributes.all()));
    }
    steps_ = numbers("step");
    risks_ = risks();
    // Unless a query waits for a time, only dates count, to put the rows in order. A bare number
    // might be a duration, or an hour of the day.
    const bool stepped = own_column("step").has_value();
    times_ = setup.heeds_time() ? seconds() : dates_in(table, own_column("time"), stepped);
    days_ = stepped ? Numbers(table.rows()) : dates_of_rows(table);
  }

  [[nodiscard]] LogRow row(std::size_t at) const {
    LogRow row{.where = table_.where(at),
               .vehicle = text(at, "vehicle"),
               .step = steps_[at],
               .time_s = times_[at],
               .day = days_[at],
               .to = text(at, "to"),
               .details = {flag(at, "underway"), risks_[at]},
               .failed = flag(at, "failed"),
               .event = text(at, event_column)};
    const std::string site = site_ ? unguarded_text(table_.text(at, *site_)) : "";
    for (const ValueColumn& column : values_) {
      if (!row.event.empty() &&
          (site.empty() || (column.attribute && domain_.attributes[index(*column.attribute)] !=
                                                    text(at, "attribute")))) {
        continue;
      }
      LoggedReading reading{.name = name_in(at, site, column)};
      reading.value = value(at, column, reading.name);
      reading.meant = reading.value || (!column.attribute && !site.empty());
      if (reading.value || (!row.details.underway && !(late_ && site.empty()))) {
        row.readings.push_back(std::move(reading));
      }
    }
    return row;
  }

 private:
  using Numbers = std::vector<std::optional<double>>;

  struct ValueColumn {
    std::size_t column = 0;
    std::optional<Attribute> attribute;  ///< If the log is wide.
    Numbers numbers;                     ///< Empty if any cell is a word.
  };

  [[nodiscard]] bool has_words(std::size_t column) const {
    bool words = false;
    for (std::size_t row = 0; row < table_.rows() && !words; ++row) {
      const std::string_view cell = table_.text(row, column);
      words = !spells_missing(cell) && !spelled_number(cell, '.') && !spelled_number(cell, ',');
    }
    return words;
  }

  void add_values(std::size_t column, std::optional<Attribute> attribute) {
    values_.push_back(
        {column, attribute, has_words(column) ? Numbers() : table_.unlike_numbers(column)});
  }

  /// Unless an attribute has the same name, and the column is that attribute's.
  [[nodiscard]] std::optional<std::size_t> own_column(const std::string& name) const {
    const std::optional<std::size_t> column = table_.find(name);
    return column && std::ranges::count(values_, *column, &ValueColumn::column) == 0 ? column
                                                                                     : std::nullopt;
  }

  [[nodiscard]] Numbers numbers(const std::string& name) const {
    const std::optional<std::size_t> column = own_column(name);
    return column ? table_.unlike_numbers(*column) : Numbers(table_.rows());
  }

  /// Words, such as "low", are the crew's own. Figures from `--follow` may stand among them.
  [[nodiscard]] Numbers risks() const {
    const std::optional<std::size_t> column = own_column("risk");
    if (!column || !has_words(*column)) {
      return numbers("risk");
    }
    Numbers figures(table_.rows());
    for (std::size_t row = 0; row < figures.size(); ++row) {
      figures[row] = lone_number(row, *column);
      if (!figures[row] &&
          table_.text(row, *column).find_first_of("0123456789") != std::string_view::npos) {
        table_.fail(row, *column,
                    "is not a chance such as 0.05; if the column means something else, rename it");
      }
    }
    return figures;
  }

  [[nodiscard]] std::optional<double> lone_number(std::size_t row, std::size_t column) const {
    const std::vector<double> possible =
        possible_numbers(unguarded_text(table_.text(row, column)), table_.separator());
    if (possible.size() > 1) {
      table_.fail(row, column, fmt::format("could be {} or {}", possible[0], possible[1]));
    }
    return possible.empty() ? std::nullopt : std::optional(possible.front());
  }

  [[nodiscard]] std::string text(std::size_t row, const std::string& name) const {
    const std::optional<std::size_t> column = own_column(name);
    return column ? unguarded_text(table_.text(row, *column)) : "";
  }

  [[nodiscard]] bool flag(std::size_t row, const std::string& name) const {
    const std::optional<std::size_t> column = own_column(name);
    return column && table_.optional_flag(row, *column).value_or(false);
  }

  [[nodiscard]] Numbers seconds() const try {
    return numbers("time");
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) +
                     "; this study needs the seconds since the start, for `after_time`");
  }

  [[nodiscard]] ProbeName name_in(std::size_t row, const std::string& site,
                                  const ValueColumn& column) const try {
    ProbeName name = probe_name(domain_, site, column.attribute ? "" : text(row, "attribute"));
    name.attribute = column.attribute ? column.attribute : name.attribute;
    return name;
  } catch (const InputError& error) {
    throw InputError(table_.where(row), error.what());
  }

  [[nodiscard]] std::optional<Answer> value(std::size_t row, const ValueColumn& column,
                                            const ProbeName& name) const {
    const std::string cell = unguarded_text(table_.text(row, column.column));
    if (const auto labels =
            name.attribute ? domain_.labels(*name.attribute) : std::span<const std::string>();
        !labels.empty()) {
      const std::string label = column.attribute ? "" : text(row, "label");
      const std::string& given = label.empty() ? cell : label;
      const bool missing = spells_missing(given) && std::ranges::count(labels, given) == 0;
      return missing ? std::nullopt : std::optional<Answer>(given);
    }
    if (spells_missing(cell)) {
      return std::nullopt;
    }
    if (!column.numbers.empty()) {
      return column.numbers[row];
    }
    const std::optional<double> number = lone_number(row, column.column);
    return number ? Answer(*number) : Answer(cell);
  }

  const Table& table_;
  const Domain& domain_;
  bool late_;
  std::optional<std::size_t> site_;
  std::vector<ValueColumn> values_;
  Numbers steps_;
  Numbers risks_;
  Numbers times_;
  Numbers days_;
};

}  // namespace

LogFile read_log_file(const std::filesystem::path& file, const Study& study, LiveOptions& options) {
  const std::string text = read_file(file, most_table_megabytes);
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
    return {};
  }
  std::vector<std::string> names{"site",  "id",   "attribute", "value", "label",  "to",   "vehicle",
                                 "step",  "time", "underway",  "risk",  "failed", "case", "planner",
                                 "trial", "date", event_column};
  const LiveSetup first(study, options);
  for (const std::string& attribute : first.domain().attributes.all()) {
    if (std::ranges::count(names, attribute) == 0) {
      names.push_back(attribute);
    }
  }
  Renames renames = first.renames;
  std::erase_if(renames, [&](const auto& rename) {
    return std::ranges::count(names, folded(rename.second), folded) > 0;
  });
  const Table table(text, file.string(), names, renames);
  LogFile log{.layout = {.columns = {table.header().begin(), table.header().end()},
                         .written = {table.written_header().begin(), table.written_header().end()},
                         .separator = table.separator()}};
  const std::vector<std::size_t> rows = rows_of_one_mission(table, study, options, log.layout);
  const LogCells cells(table, LiveSetup(study, options));
  for (const std::size_t row : rows) {
    log.rows.push_back(cells.row(row));
  }
  std::erase_if(log.rows, says_nothing);
  return log;
}

}  // namespace sonde
