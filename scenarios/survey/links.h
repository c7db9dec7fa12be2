#pragma once

#include <string>
#include <vector>

#include "sonde/core/names.h"
#include "sonde/core/table.h"
#include "sonde/scenarios/common/travel.h"

namespace sonde {

/// A one-way move, with no probes yet.
struct Link {
  Place from{};
  Move move;
};

/// The columns that read_links() looks for.
[[nodiscard]] std::vector<std::string> link_columns();

/// One link for each pair of places in the table. `travel` gives the costs that it leaves out.
/// Throws InputError.
[[nodiscard]] std::vector<Link> read_links(const Table& table, const Names& places,
                                           const Travel& travel);

}  // namespace sonde
