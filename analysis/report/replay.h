#pragma once

#include "sonde/analysis/report/map_drawing.h"
#include "sonde/analysis/report/page.h"

namespace sonde {

/// The first trials, step by step, as far as a page has room for them.
[[nodiscard]] Section replay_section(const ResultsReader& results, const MapDrawings& maps);

}  // namespace sonde
