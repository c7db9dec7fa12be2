#pragma once

#include <string>

#include "sonde/analysis/summary.h"

namespace sonde {

/// For each case, a table of the planners, one of their differences, and a note on any errors.
[[nodiscard]] std::string summary_text(const Summary& summary);

}  // namespace sonde
