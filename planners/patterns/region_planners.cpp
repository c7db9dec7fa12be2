#include "sonde/planners/patterns/region_planners.h"

#include <algorithm>

namespace sonde {

RegionWatch watch_for(const Problem& problem, const Options& options, bool sampled) {
  const std::shared_ptr<const RegionSet> regions = regions_among(problem.scenario->functions);
  if (!regions) {
    options.fail("kind", "this planner needs a scenario with regions, such as 'areas' or 'vortex'");
  }
  if (!wholly_normal(*problem.prior)) {
    options.fail("kind",
                 "this planner needs a model whose attributes are all normal, with nothing left to "
                 "learn; give each its mean, sd and length, or use 'adaptive'");
  }
  return {regions, problem.prior, sampled};
}

std::vector<const Move*> unclaimed_moves(const Situation& situation, Arena& arena) {
  const std::span<const Move> moves = situation.vehicle.moves(situation.state, arena);
  std::vector<const Move*> all(moves.size());
  std::ranges::transform(moves, all.begin(), [](const Move& move) { return &move; });
  if (situation.awaited.empty()) {
    return all;
  }
  std::vector<const Move*> unclaimed = all;
  std::erase_if(unclaimed, [&](const Move* move) {
    return std::ranges::find_first_of(move->probes, situation.awaited) != move->probes.end();
  });
  return unclaimed.empty() ? all : unclaimed;
}

}  // namespace sonde
