#include "sonde/core/table_slips.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sonde/core/spelling.h"

namespace sonde {
namespace {

bool titles_a_summary(std::string_view cell) {
  constexpr std::array titles{"total", "totals", "grand_total", "sum", "mean", "average"};
  cell.remove_suffix(cell.ends_with(':') ? 1 : 0);
  return std::ranges::count(titles, folded(cell)) > 0;
}

}  // namespace

void refuse_summary_row(const Table& table) {
  if (table.rows() < 3) {
    return;
  }
  const std::size_t last = table.rows() - 1;
  std::size_t first = 0;
  while (table.text(last, first).empty()) {
    ++first;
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
