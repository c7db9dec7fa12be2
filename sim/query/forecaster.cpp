#include "sonde/sim/query/forecaster.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "sonde/sim/query/cell_forecaster.h"
#include "sonde/sim/query/gaussian/gaussian_forecaster.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"
#include "sonde/sim/query/neighbour_forecaster.h"
#include "sonde/sim/query/query_reach.h"
#include "sonde/sim/query/regression/regression_forecaster.h"
#include "sonde/sim/query/site_sum_forecaster.h"

namespace sonde {
namespace {

/// Whether the answer sums up a large map, and has no closed form. It is then too dear to work out
/// anew for each outcome, so it is worked out once in each world and regressed on the readings.
bool sums_up_large_map(const Footing& footing) {
  const auto& [belief, query] = std::tie(*footing.belief, footing.query);
  return belief.enumeration() == nullptr && query.of && !query.of->uses_visited() &&
         query.spread != Spread::wide && !has_closed_form(query, belief) &&
         large_map_reach(*query.of, belief) > large_map_sites;
}

std::unique_ptr<Forecaster> make_general_forecaster(Footing footing) {
  if (needs_regression(*footing.belief) || sums_up_large_map(footing)) {
    return make_regression_forecaster(std::move(footing));
  }
  if (footing.belief->gaussian() != nullptr) {
    return make_gaussian_forecaster(std::move(footing));
  }
  // A search that branches on every reading needs the worlds themselves.
  return footing.sampling.quick_branches ? make_cell_forecaster(std::move(footing))
                                         : make_flag_forecaster(std::move(footing));
}

}  // namespace

std::span<const Site> Footing::visited_after(std::span<const Reading> seen,
                                             std::span<const Probe> planned, Arena& arena) const {
  const std::span<Site> sites = arena.take<Site>(visited.size() + seen.size() + planned.size());
  auto end = std::ranges::copy(visited, sites.begin()).out;
  const auto add = [&](Site site) {
    if (std::find(sites.begin(), end, site) == end) {
      *end++ = site;
    }
  };
  for (const Reading& reading : seen) {
    add(reading.probe.site);
  }
  std::ranges::for_each(planned, add, &Probe::site);
  return {sites.begin(), end};
}

double mean_outcome(std::span<const Outcome> outcomes) {
  double sum = 0;
  for (const Outcome& outcome : outcomes) {
    sum += outcome.chance * outcome.score;
  }
  return sum;
}

double Forecaster::mean(std::span<const Reading> seen, std::span<const Probe> planned,
                        Arena& arena) {
  return mean_outcome(outcomes(seen, planned, arena));
}

std::unique_ptr<Forecaster> make_forecaster(Footing footing) {
  if (footing.sampling.estimator == Estimator::neighbours) {
    return make_neighbour_forecaster(std::move(footing));
  }
  std::unique_ptr<Forecaster> general = make_general_forecaster(footing);
  return footing.query.sums_sites()
             ? make_site_sum_forecaster(std::move(footing), std::move(general))
             : std::move(general);
}

}  // namespace sonde
