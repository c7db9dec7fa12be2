#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sonde/analysis/estimate.h"
#include "sonde/store/reader.h"

namespace sonde {

/// How one planner's mean score grows in one case.
struct ScoreCurve {
  std::string name;
  std::size_t case_index = 0;
  /// After 0 moves, 1, and so on up to the longest mission of the case, each with its own 95%
  /// interval. A mission that ended early keeps its last score, and one with none is left out.
  std::vector<Estimate> steps;
};

/// In the order of Summary::planners. It reads the table `moves`, so it takes longer than a
/// summary. `column` may also be a gauge's, which has no value before the first move.
[[nodiscard]] std::vector<ScoreCurve> score_curves(const ResultsReader& results,
                                                   const std::string& column = "score");

}  // namespace sonde
