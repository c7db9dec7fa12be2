#include "sonde/core/table.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "readers.h"
#include "sonde/core/positions.h"

namespace sonde {
namespace {

void require_finite_cells(const Table& table, const std::vector<std::optional<double>>& values) {
  const auto finite = [](std::optional<double> value) { return std::isfinite(value.value_or(0)); };
  if (values.size() != table.rows() || !std::ranges::all_of(values, finite)) {
    throw std::logic_error("a column was read with a row too few or too many, or is not finite");
  }
}

}  // namespace

void fuzz_table(std::string_view text) {
  std::vector<std::string> names = position_columns();
  names.insert(names.end(), {"id", "depth", "date", "seep"});
  const Table table(text, "table.csv", names, {{"id", "station"}});
  const std::vector<std::string> labels{"sand", "reef"};
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    unless_refused([&] { require_finite_cells(table, table.optional_numbers(column)); });
    unless_refused([&] { require_finite_cells(table, table.optional_days(column)); });
    (void)table.holds_dates(column);
    if (table.rows() > 0) {
      unless_refused([&] { (void)table.optional_flag(table.rows() - 1, column); });
      unless_refused([&] { (void)table.optional_label(0, column, labels); });
    }
  }
  (void)read_positions(table);
}

}  // namespace sonde
