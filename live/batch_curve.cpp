#include "sonde/live/batch_curve.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace sonde {
namespace {

/// Scores in a row that share a mean. Their errors are not independent, so it keeps the least.
struct LevelRun {
  std::size_t first = 0;
  double mean = 0;
  double weight = 0;
  double se = 0;
};

bool falls_by_chance(const LevelRun& earlier, const LevelRun& later) {
  constexpr double standard_errors = 4;
  const double fall = earlier.mean - later.mean;
  return fall > 0 && fall < standard_errors * std::hypot(earlier.se, later.se);
}

}  // namespace

void level_chance_falls(std::span<RouteScore> curve) {
  constexpr double least_variance = 1e-100;  // An exact score outweighs all others.
  std::vector<LevelRun> runs;
  for (std::size_t at = 0; at < curve.size(); ++at) {
    const auto [objective, se] = curve[at];
    LevelRun run{at, objective, 1 / std::max(se * se, least_variance), se};
    for (; !runs.empty() && falls_by_chance(runs.back(), run); runs.pop_back()) {
      const LevelRun& earlier = runs.back();
      const double weight = earlier.weight + run.weight;
      run = {earlier.first, std::lerp(earlier.mean, run.mean, run.weight / weight), weight,
             std::min(earlier.se, run.se)};
    }
    runs.push_back(run);
    for (RouteScore& score : curve.subspan(run.first, at + 1 - run.first)) {
      score.objective = run.mean;
    }
  }
}

}  // namespace sonde
