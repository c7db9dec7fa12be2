#pragma once

#include <string>

#include "sonde/analysis/summary.h"

namespace sonde {

/// One JSON object, and a line break. What is unknown is null.
[[nodiscard]] std::string summary_json(const Summary& summary);

}  // namespace sonde
