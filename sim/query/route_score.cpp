#include "sonde/sim/query/route_score.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <optional>
#include <vector>

#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/query/bank_limit.h"
#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/query/flown_scores.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"
#include "sonde/sim/query/query_reach.h"
#include "sonde/sim/query/regression/regression_forecaster.h"

namespace sonde {
namespace {

bool agree(std::span<const double> scores) {
  const auto [least, most] = std::ranges::minmax(scores);
  return most - least <= 1e-12 * std::abs(most);
}

Sampling careful_sampling(const Belief& belief) {
  constexpr std::size_t worlds = 16'384;
  return belief.enumeration() != nullptr
             ? Sampling{.worlds = Sampling::all, .outcomes = 4096}
             : Sampling{.worlds = std::min(worlds, most_worlds(belief)), .outcomes = 256};
}

/// Whether a forecast would split or weight drawn worlds by their binary readings.
bool rests_on_flags(const Belief& belief, const Query& query) {
  return belief.gaussian() == nullptr ||
         (!has_closed_form(query, belief) &&
          (query.spread == Spread::wide || !reach_of(*query.of, belief, word_bits).reals));
}

/// Whether a forecast would err low, since it rests on a regression or too few worlds read alike.
bool needs_flights(const Belief& belief, const Query& query, std::span<const Probe> probes) {
  const Objective& objective = query.objective;
  if (belief.enumeration() != nullptr ||
      (objective.kind == Objective::Kind::value && !objective.top && objective.best_share == 1)) {
    return false;
  }
  const Domain& domain = *belief.domain();
  const std::size_t worlds = careful_sampling(belief).worlds;
  if (needs_regression(belief)) {
    return query.spread != Spread::few || !have_few_outcomes({}, probes, domain, worlds);
  }
  std::vector<Probe> flags;
  std::ranges::copy_if(probes, std::back_inserter(flags), [&](const Probe& probe) {
    return domain.type(probe.attribute) == ValueType::binary;
  });
  return !have_few_outcomes({}, flags, domain, worlds) && rests_on_flags(belief, query);
}

/// Takes the mean of several independent forecasts.
void forecast_route(const Belief& belief, const Query& query, std::span<const Reading> before,
                    std::span<const Probe> probes, std::vector<RouteStart*> starts, Key key) {
  constexpr std::size_t fewest = 2;
  constexpr std::size_t most = 16;
  const Enumeration* all = belief.enumeration();
  const Sampling sampling = careful_sampling(belief);
  const auto forecast = [&](std::size_t replicate) {
    std::optional<Evaluator> evaluator;
    for (RouteStart* start : starts) {
      if (replicate < start->scores.size()) {
        if (!evaluator) {
          evaluator.emplace(belief, query, before, sampling, key.child(replicate));
        }
        start->scores[replicate] = evaluator->score(Outlook::now, probes.first(start->probes));
      }
    }
  };
  // Drawn worlds may agree a few times by missing something rare. Listed ones miss nothing.
  for (std::size_t first = 0, end = all != nullptr ? fewest : most; first < most && !starts.empty();
       first = end, end = most) {
    for (RouteStart* start : starts) {
      start->scores.resize(std::clamp(static_cast<std::size_t>(start->effort * most), fewest, end));
    }
    share_among_cores(first, end, belief, all != nullptr ? all->bank->size() : sampling.worlds,
                      forecast);
    std::erase_if(starts, [](RouteStart* start) {
      const std::span<const double> scores = start->scores;
      const bool exact = agree(scores);
      start->found = exact ? RouteScore{scores.front()}
                           : RouteScore{moments_of(scores).mean, standard_error(scores)};
      return exact;
    });
  }
}

/// For a given cost, the errors times their weights have the least sum if effort goes as this.
double effort_for(double weight) { return std::min(1.0, 2 * std::cbrt(weight * weight)); }

}  // namespace

RouteScore score_route(const Belief& prior, const Query& query, std::span<const Probe> probes,
                       Key key) {
  return score_route_so_far(prior, query, {}, probes, std::array{probes.size()}, key).front();
}

std::vector<RouteScore> score_route_so_far(const Belief& belief, const Query& query,
                                           std::span<const Reading> readings,
                                           std::span<const Probe> probes,
                                           std::span<const std::size_t> counts, Key key,
                                           std::span<const double> weights) {
  std::vector<RouteStart> starts(counts.size());
  std::vector<RouteStart*> forecast;
  std::vector<RouteStart*> flown;
  for (std::size_t at = 0; at < counts.size(); ++at) {
    starts[at] = {.probes = counts[at], .effort = weights.empty() ? 1 : effort_for(weights[at])};
    const bool flies = !flown.empty() || needs_flights(belief, query, probes.first(counts[at]));
    (flies ? flown : forecast).push_back(&starts[at]);
  }
  if (!flown.empty()) {
    fly_route(belief, query, readings, probes, std::move(flown), key);
  }
  forecast_route(belief, query, readings, probes, std::move(forecast), key);
  std::vector<RouteScore> found(starts.size());
  std::ranges::transform(starts, found.begin(), &RouteStart::found);
  return found;
}

}  // namespace sonde
