#pragma once

#include "sonde/analysis/report/page.h"
#include "sonde/sim/mission/scenario.h"
#include "sonde/store/reader.h"

namespace sonde {

/// The nodes of a graph scenario, and those that each planner reads in the first trial.
[[nodiscard]] Figure picks_figure(const Scenario& graph, const ResultsReader& results);

}  // namespace sonde
