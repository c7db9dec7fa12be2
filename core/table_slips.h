#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "sonde/core/table.h"

namespace sonde {

// Slips that leave a table readable, but with another meaning. Those that refuse throw InputError.

/// Refuses last rows that a spreadsheet added up. Every Table is checked for it.
void refuse_summary_row(const Table& table);

/// What is wrong with a number that instruments and archives write for "no data", or else null.
[[nodiscard]] const char* fill_value_fault(double number);

/// Refuses a number such as -999 or 9.96921e36 that is over twice as large as all the others.
void refuse_outlying_fill(const Table& table, std::size_t column,
                          std::span<const std::optional<double>> numbers);

/// A column that may be left out. If it is, one such as "Risk (%)" for "risk" is refused.
[[nodiscard]] std::optional<std::size_t> optional_column(const Table& table,
                                                         const std::string& name);

}  // namespace sonde
