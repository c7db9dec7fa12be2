#pragma once

#include "sonde/analysis/report/map_drawing.h"
#include "sonde/analysis/report/page.h"

namespace sonde {

/// A map for each planner, with how many of its missions use each leg and place.
[[nodiscard]] Section visits_section(const ResultsReader& results, const MapDrawings& maps);

}  // namespace sonde
