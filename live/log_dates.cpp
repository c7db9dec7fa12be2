#include "sonde/live/log_dates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "sonde/core/dates.h"
#include "sonde/core/spelling.h"

namespace sonde {
namespace {

/// Whether all the cells that are dates can be read this way, and are then in order.
bool dates_ascend(const Table& table, std::size_t column, DayOrder order) {
  std::vector<double> days;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view cell = table.text(row, column);
    if (const std::optional<double> day = spelled_date(cell, order)) {
      days.push_back(*day);
    } else if (spelled_date(cell, DayOrder::day_first) ||
               spelled_date(cell, DayOrder::month_first)) {
      return false;
    }
  }
  return std::ranges::is_sorted(days);
}

/// Those such as "Timestamp" and "Date (UTC)", with `date` itself first.
std::vector<std::size_t> columns_about_time(const Table& table) {
  constexpr std::array<std::string_view, 6> words{"date", "time", "day", "utc", "gmt", "when"};
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string name = folded(table.header()[column]);
    if (std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; })) {
      columns.insert(name == "date" ? columns.begin() : columns.end(), column);
    }
  }
  return columns;
}

/// Nothing unless each row that has a date has a whole one, and a time such as 14:30 in the column.
std::optional<LogDates> with_times_of_day(LogDates days, const Table& table, std::size_t column) {
  for (std::size_t row = 0; row < days.size(); ++row) {
    if (std::optional<double>& day = days[row]) {
      const std::optional<double> part =
          spelled_date("1970-01-01 " + std::string(table.text(row, column)), DayOrder::day_first);
      if (!part || *day != std::floor(*day)) {
        return std::nullopt;
      }
      *day += *part;
    }
  }
  return days;
}

}  // namespace

LogDates dates_in(const Table& table, std::optional<std::size_t> column, bool stepped) {
  try {
    if (column && table.holds_dates(*column)) {
      return table.optional_days(*column);
    }
  } catch (const InputError& error) {
    if (!stepped && !dates_ascend(table, *column, DayOrder::day_first) &&
        !dates_ascend(table, *column, DayOrder::month_first)) {
      throw InputError(std::string(error.what()) + "; or put the rows in order of time");
    }
  }
  return LogDates(table.rows());
}

LogDates dates_of_rows(const Table& table) {
  const std::vector<std::size_t> columns = columns_about_time(table);
  const auto dated =
      std::ranges::find_if(columns, [&](std::size_t column) { return table.holds_dates(column); });
  LogDates days =
      dates_in(table, dated == columns.end() ? std::nullopt : std::optional(*dated), false);
  for (const std::size_t column : columns) {
    if (std::optional<LogDates> timed = with_times_of_day(days, table, column)) {
      return *std::move(timed);
    }
  }
  return days;
}

}  // namespace sonde
