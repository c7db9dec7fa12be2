#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sonde/core/table.h"

namespace sonde {

/// For each row of a log, the days since the start of 1970, if it says.
using LogDates = std::vector<std::optional<double>>;

/// Dates that are in doubt are left out. They cannot sort the rows, so unless the log is `stepped`
/// they must be in order already, or this throws InputError.
[[nodiscard]] LogDates dates_in(const Table& table, std::optional<std::size_t> column,
                                bool stepped);

/// From the column `date`, or else the first whose name and cells tell of dates, with the time of
/// day if another column has that. Rows of one day may have no order, so these cannot sort a log.
/// They can show that it is unsorted.
[[nodiscard]] LogDates dates_of_rows(const Table& table);

}  // namespace sonde
