#include "sonde/analysis/precision.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sonde {

double precision_reached(const Summary& summary) {
  const double without_interval = summary.files.front().finished_trials < trials_without_interval
                                      ? std::numeric_limits<double>::infinity()
                                      : 0;
  double largest = 0;
  const auto allow_for = [&](const Estimate& estimate) {
    largest = std::max(largest, std::isnan(estimate.low) ? without_interval : estimate.margin());
  };
  for (const PairSummary& pair : summary.pairs) {
    allow_for(pair.merit_difference);
  }
  if (summary.pairs.empty()) {
    for (const PlannerSummary& planner : summary.planners) {
      allow_for(planner.merit);
    }
  }
  return largest;
}

}  // namespace sonde
