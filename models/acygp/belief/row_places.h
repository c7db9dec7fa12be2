#pragma once

#include <optional>
#include <vector>

#include "sonde/core/table.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// Where the rows of a table of readings were taken.
struct RowPlaces {
  std::vector<std::optional<Site>> sites;  ///< Of each row, if it is at one.
  std::vector<Point> positions;            ///< Of each row.
  std::vector<Point> site_positions;       ///< On the same plane.
};

/// A row is at the site that its id names, or else at its position, which may be a site's too. Only
/// the rows that are `wanted` need be anywhere. Throws InputError.
[[nodiscard]] RowPlaces locate_rows(const Table& table, const std::vector<bool>& wanted,
                                    const Domain& domain);

}  // namespace sonde
