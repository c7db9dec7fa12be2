#pragma once

#include <string>
#include <vector>

#include "sonde/core/table.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// The columns that a table of sites may be asked for: the fixed ones, and those named in
/// `columns`.
[[nodiscard]] std::vector<std::string> site_columns(const Options& options);

/// Whether the table has any column of a position. If so, it needs a whole one.
[[nodiscard]] bool has_positions(const Table& table);

/// The sites' ids, and every column but those of the `sensed` attributes. Throws InputError.
[[nodiscard]] Domain read_sites(const Table& table, const std::vector<std::string>& sensed);

/// None if the table gives none. Throws InputError if a column such as `area_km2` might be them.
[[nodiscard]] std::vector<double> read_site_areas(const Table& table,
                                                  const std::vector<std::string>& sensed);

}  // namespace sonde
