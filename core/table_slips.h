#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "sonde/core/table.h"

namespace sonde {

// Slips that leave a table readable, but with another meaning. Those that refuse throw InputError.

/// Refuses a last row that a spreadsheet added up. Every Table is checked for it.
void refuse_summary_row(const Table& table);

/// What is wrong with a number that instruments and archives write for "no data", or else null.
[[nodiscard]] const char* fill_value_fault(double number);

/// A column that may be left out. If it is, one such as "Risk (%)" for "risk" is refused.
[[nodiscard]] std::optional<std::size_t> optional_column(const Table& table,
                                                         const std::string& name);

}  // namespace sonde
