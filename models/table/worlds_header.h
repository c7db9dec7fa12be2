#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sonde/core/table.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

inline constexpr const char* weight_column = "weight";

/// A column of a table of worlds that gives an attribute at a site.
struct ValueColumn {
  std::size_t column = 0;
  Probe probe;
  std::optional<std::size_t> twin;  ///< An earlier column for the same site, by another id.
};

/// The names that such a table may use for what the domain has.
[[nodiscard]] std::vector<std::string> worlds_columns(const Domain& domain);

/// Adds to `domain` the attributes that only the table has. Throws InputError unless every
/// attribute has a column at every site, and all other columns are weights or remarks.
[[nodiscard]] std::vector<ValueColumn> read_worlds_header(const Table& table, Domain& domain);

}  // namespace sonde
