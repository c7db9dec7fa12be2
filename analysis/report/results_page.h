#pragma once

#include <string>

#include "sonde/analysis/report/page.h"
#include "sonde/store/reader.h"

namespace sonde {

/// Who wins, by how much, at what cost and why. Sections that do not apply are left out.
[[nodiscard]] Page results_page(const ResultsReader& results, const std::string& title);

}  // namespace sonde
