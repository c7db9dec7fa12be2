#include "sonde/sim/query/evaluator.h"

#include <utility>
#include <vector>

#include "sonde/sim/query/cell_evaluator.h"
#include "sonde/sim/world/selection.h"

namespace sonde {
namespace {

/// The same distribution on a bank that holds nothing else.
Enumeration compact(const Enumeration& all) {
  std::vector<std::uint32_t> worlds;
  std::vector<double> weights;
  all.cell.for_each([&](std::size_t world, double weight) {
    worlds.push_back(static_cast<std::uint32_t>(world));
    weights.push_back(weight);
  });
  return {select_worlds(all.bank, std::move(worlds)), Cell(std::move(weights))};
}

}  // namespace

std::unique_ptr<Evaluator> make_evaluator(const Belief& belief, const Query& query,
                                          std::span<const Reading> readings,
                                          const Sampling& sampling, Key key) {
  const Enumeration* all = belief.enumeration();
  if (all != nullptr && !sampling.always_draw && all->cell.count() <= sampling.worlds) {
    return make_cell_evaluator(compact(*all), query, readings, Estimator::plug_in);
  }
  return make_cell_evaluator({belief.draw(sampling.worlds, key), Cell(sampling.worlds)}, query,
                             readings, sampling.estimator);
}

}  // namespace sonde
