#pragma once

#include <cstddef>
#include <vector>

#include "sonde/store/reader.h"

namespace sonde {

/// Whose each row is: its case times the number of planners, plus its planner's index.
[[nodiscard]] std::vector<std::size_t> read_slots(const TableReader& table, Block block,
                                                  const Header& header);

}  // namespace sonde
