#pragma once

#include <vector>

#include "sonde/analysis/report/page.h"
#include "sonde/campaign/study.h"
#include "sonde/store/reader.h"

namespace sonde {

/// Thesis Figures 3-3 and 3-4, from the replays of a study of the seeps' depth range.
[[nodiscard]] std::vector<Figure> seep_depth_figures(const Study& study,
                                                     const ResultsReader& results);

}  // namespace sonde
