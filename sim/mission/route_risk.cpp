#include "sonde/sim/mission/route_risk.h"

#include <algorithm>
#include <cmath>

#include "sonde/sim/query/evaluator.h"

namespace sonde {
namespace {

/// The legs of a vehicle that strays fail together, so only their sum is a bound.
bool strays(const Scenario& scenario) { return scenario.motion_with != nullptr; }

constexpr std::uint64_t first_repeat = 1000;  // Past the keys that one score uses.

/// Each of `means` is of `count` independent scores so far.
void add_to_means(std::span<RouteScore> means, std::size_t count,
                  std::span<const RouteScore> more) {
  const double share = 1 / static_cast<double>(count + 1);
  for (std::size_t at = 0; at < means.size(); ++at) {
    means[at] = {.objective = std::lerp(means[at].objective, more[at].objective, share),
                 .se = std::hypot((1 - share) * means[at].se, share * more[at].se)};
  }
}

}  // namespace

std::vector<double> chances_lost(const Scenario& scenario, std::span<const RouteLeg> legs) {
  std::vector<double> by;
  by.reserve(legs.size());
  double lost = 0;
  for (const RouteLeg& leg : legs) {
    lost = strays(scenario) ? std::min(lost + leg.risk, 1.0) : lost + (1 - lost) * leg.risk;
    by.push_back(lost);
  }
  return by;
}

std::vector<RouteEnding> endings_of(const Scenario& scenario, std::span<const RouteLeg> legs) {
  constexpr double negligible = 1e-7;  // So rare an ending is taken for the next one.
  const std::vector<double> by = chances_lost(scenario, legs);
  std::vector<RouteEnding> endings;
  double listed = 0;
  std::size_t read = 0;
  for (std::size_t at = 0; at < legs.size(); ++at) {
    if (by[at] - listed > negligible) {
      endings.push_back({by[at] - listed, read});
      listed = by[at];
    }
    read = legs[at].probes;
  }
  endings.push_back({1 - listed, read});
  return endings;
}

RouteRisk weigh_route(const Problem& problem, std::span<const RouteLeg> legs,
                      std::span<const Probe> probes, Key key, std::size_t repeats) {
  RouteRisk found{.by = chances_lost(*problem.scenario, legs), .bounds = strays(*problem.scenario)};
  const std::vector<RouteEnding> endings = endings_of(*problem.scenario, legs);
  std::vector<std::size_t> counts(endings.size());
  std::ranges::transform(endings, counts.begin(), &RouteEnding::probes);
  std::vector<double> weights(endings.size());
  std::ranges::transform(endings, weights.begin(), &RouteEnding::chance);
  weights.back() = 1;  // It is shown by itself too.
  const auto scores_by = [&](const Query& query) {
    std::vector<RouteScore> means(endings.size());
    for (std::size_t done = 0; done < repeats; ++done) {
      add_to_means(means, done,
                   score_route_so_far(*problem.prior, query, {}, probes, counts,
                                      done == 0 ? key : key.child(first_repeat + done), weights));
    }
    return means;
  };
  const std::vector<RouteScore> scores = scores_by(problem.query);
  const std::vector<RouteScore> rewards = problem.query.objective.best_share == 1
                                              ? scores
                                              : scores_by(over_all_outcomes(problem.query));
  for (std::size_t at = 0; at < endings.size(); ++at) {
    const double chance = endings[at].chance;
    found.score.objective += chance * scores[at].objective;
    found.score.se += chance * scores[at].se;  // All endings meet the same worlds.
    found.reward += chance * rewards[at].objective;
  }
  found.if_safe = scores.back().objective;
  return found;
}

}  // namespace sonde
