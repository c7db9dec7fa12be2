#pragma once

#include <string>

#include "sonde/analysis/summary.h"

namespace sonde {

/// One table, with a row for each quantity of each planner and pair.
[[nodiscard]] std::string summary_csv(const Summary& summary);

}  // namespace sonde
