#include "sonde/core/table_slips.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include "sonde/core/spelling.h"

namespace sonde {
namespace {

bool is_among(std::string_view cell, std::initializer_list<std::string_view> titles) {
  cell.remove_suffix(cell.ends_with(':') ? 1 : 0);
  return std::ranges::count(titles, folded(cell)) > 0;
}

bool titles_a_summary(std::string_view cell) {
  return is_among(cell, {"total", "totals", "grand_total", "sum", "mean", "average", "avg",
                         "median", "stdev", "std_dev", "standard_deviation", "variance"});
}

/// Alone, such a row might be a site's, as "SE" or "Max".
bool might_title_a_summary(std::string_view cell) {
  return is_among(cell, {"sd", "std", "se", "sem", "var", "cv", "min", "max", "minimum", "maximum",
                         "range", "n", "count"});
}

std::size_t first_filled(const Table& table, std::size_t row) {
  std::size_t column = 0;
  while (table.text(row, column).empty()) {
    ++column;
  }
  return column;
}

/// Nines alone, as in -99, 999 or -999.9, or the huge floats of netCDF and GDAL.
bool looks_like_fill(double number) {
  constexpr std::array nines{99.0,   99.9,   99.99,   999.0,   999.9,   999.99,
                             9999.0, 9999.9, 9999.99, 99999.0, 999999.0};
  constexpr std::array huge{1e20, 1e30, 1e34, 9.96921e36, 3.40282e38};
  const double size = std::abs(number);
  return (number <= -99 || number >= 999) &&
         (std::ranges::count(nines, size) > 0 ||
          std::ranges::any_of(huge, [&](double one) { return std::abs(size - one) < 1e-4 * one; }));
}

}  // namespace

void refuse_summary_row(const Table& table) {
  if (table.rows() < 3) {
    return;
  }
  std::size_t last = table.rows() - 1;
  const std::size_t first = first_filled(table, last);
  while (last > 2 && might_title_a_summary(table.text(last, first))) {
    --last;
  }
  if (!titles_a_summary(table.text(last, first))) {
    return;
  }
  for (std::size_t row = 0; row < last; ++row) {
    if (table.text(row, first) == table.text(last, first)) {
      return;  // It is one of the column's labels.
    }
  }
  for (std::size_t column = first + 1; column < table.header().size(); ++column) {
    if (const std::string_view cell = table.text(last, column);
        spelled_number(cell, '.') || spelled_number(cell, ',')) {
      table.fail(last, first,
                 "seems to sum up the rows above. Delete the row, or if it is one like the others, "
                 "move it up");
    }
  }
}

const char* fill_value_fault(double number) {
  return number == -9999 || number == -99999
             ? "usually marks a missing value; leave it empty, or if it is real, change it by 0.01"
             : nullptr;
}

void refuse_outlying_fill(const Table& table, std::size_t column,
                          std::span<const std::optional<double>> numbers) {
  std::optional<std::size_t> suspect;
  std::size_t others = 0;
  double largest = 0;
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    if (!numbers[row]) {
      continue;
    }
    if (const double size = std::abs(*numbers[row]); !looks_like_fill(*numbers[row])) {
      largest = std::max(largest, size);
      ++others;
    } else if (!suspect || size > std::abs(*numbers[*suspect])) {
      suspect = row;
    }
  }
  if (suspect && others >= 3 && std::abs(*numbers[*suspect]) > 2 * largest) {
    table.fail(*suspect, column,
               "is far from the other rows, and usually marks a missing value; leave it empty, or "
               "if it is real, change it slightly");
  }
}

std::optional<std::size_t> optional_column(const Table& table, const std::string& name) {
  const std::optional<std::size_t> column = table.find(name);
  const auto near = std::ranges::find_if(table.header(), [&](const std::string& other) {
    return folded(other).find(name) != std::string::npos;
  });
  if (!column && near != table.header().end()) {
    throw InputError(table.where_header(),
                     fmt::format("the column {} would be ignored as {}; add columns = {{{} = {}}}, "
                                 "or if it is something else, give it another name",
                                 in_quotes(*near), in_quotes(name), name, spell(*near)));
  }
  return column;
}

}  // namespace sonde
