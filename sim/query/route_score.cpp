#include "sonde/sim/query/route_score.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/query/regression/regression_forecaster.h"
#include "sonde/sim/query/scorer.h"
#include "sonde/sim/world/running_belief.h"
#include "sonde/sim/world/sensor.h"

namespace sonde {
namespace {

constexpr std::size_t replicates = 16;

bool agree(std::span<const double> scores) {
  const auto [least, most] = std::ranges::minmax(scores);
  return most - least <= 1e-12 * std::abs(most);
}

double standard_error(std::span<const double> values) {
  return moments_of(values).spread / std::sqrt(static_cast<double>(values.size() - 1));
}

/// The mean over the best share of some equally likely scores. Only how far each lies above the
/// share's edge makes it vary.
RouteScore summed_up(std::vector<double> scores, double share) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(scores.size());
  for (const double score : scores) {
    outcomes.push_back({1 / static_cast<double>(scores.size()), score});
  }
  const BestShare best(outcomes, share);
  for (double& score : scores) {
    score = std::max(score, best.lowest) / share;
  }
  return {.objective = best.mean, .se = standard_error(scores)};
}

std::vector<Reading> draw_readings(const Belief& prior, std::span<const Probe> probes, Key key) {
  const auto truth = prior.draw(1, key.child(0));
  RandomStream random(key.child(1));
  std::vector<Reading> readings;
  for (const Probe& probe : probes) {
    readings.push_back({probe, with_noise(truth->value(probe, 0), probe.noise, random,
                                          prior.domain()->labels(probe.attribute).size())});
  }
  return readings;
}

/// Scores so far, by place in a list of counts of probes.
using OpenScores = std::map<std::size_t, std::vector<double>>;

/// Flies the route in one drawn world, and scores it as a mission after each open count of probes.
void fly_once(const Scorer& scorer, std::span<const Reading> before, std::span<const Probe> probes,
              std::span<const std::size_t> counts, Key key, OpenScores& open) {
  const std::vector<Reading> drawn =
      draw_readings(*scorer.prior(), probes.first(counts[open.rbegin()->first]), key.child(0));
  if (scorer.query().objective.kind == Objective::Kind::information) {
    before = {};
  }
  std::vector<Reading> readings(before.begin(), before.end());
  readings.insert(readings.end(), drawn.begin(), drawn.end());
  RunningBelief belief(scorer.prior());
  for (auto& [at, scores] : open) {
    scores.push_back(scorer.score(belief.given(std::span(drawn).first(counts[at])),
                                  std::span(readings).first(before.size() + counts[at]),
                                  key.child(1), Scorer::worlds / 2));
  }
}

/// Flies the route in drawn worlds, until each open count's mean is known to 1%.
void simulate_route(const Scorer& scorer, std::span<const Reading> before,
                    std::span<const Probe> probes, std::span<const std::size_t> counts, Key key,
                    OpenScores open, std::span<RouteScore> found) {
  constexpr std::size_t batch = 256;
  constexpr std::size_t most = 4 * batch;
  for (std::size_t flown = 0; flown < most && !open.empty();) {
    fly_once(scorer, before, probes, counts, key.child(flown), open);
    if (++flown % batch == 0) {
      std::erase_if(open, [&](const auto& entry) {
        const RouteScore& score = found[entry.first] =
            summed_up(entry.second, scorer.query().objective.best_share);
        return score.se <= 0.01 * std::abs(score.objective);
      });
    }
  }
}

/// Whether a forecast would rest on a regression, which is only approximate.
bool regressed(const Belief& prior, const Query& query, std::span<const Probe> probes,
               std::size_t worlds) {
  const Objective& objective = query.objective;
  const bool only_a_mean =
      objective.kind == Objective::Kind::value && !objective.top && objective.best_share == 1;
  const bool counted =
      query.spread == Spread::few && have_few_outcomes({}, probes, *prior.domain(), worlds);
  return needs_regression(prior) && !only_a_mean && !counted;
}

}  // namespace

RouteScore score_route(const Belief& prior, const Query& query, std::span<const Probe> probes,
                       Key key) {
  return score_route_so_far(prior, query, {}, probes, std::array{probes.size()}, key).front();
}

std::vector<RouteScore> score_route_so_far(const Belief& belief, const Query& query,
                                           std::span<const Reading> readings,
                                           std::span<const Probe> probes,
                                           std::span<const std::size_t> counts, Key key) {
  const bool listed = belief.enumeration() != nullptr;
  const Sampling sampling = listed ? Sampling{.worlds = Sampling::all, .outcomes = 4096}
                                   : Sampling{.worlds = 16'384, .outcomes = 256};
  std::vector<RouteScore> found(counts.size());
  OpenScores open;
  OpenScores flown;
  for (std::size_t at = 0; at < counts.size(); ++at) {
    (regressed(belief, query, probes.first(counts[at]), sampling.worlds) ? flown : open)[at] = {};
  }
  if (!flown.empty()) {
    simulate_route(Scorer(query, belief.shared_from_this()), readings, probes, counts, key,
                   std::move(flown), found);
  }
  for (std::size_t replicate = 0; replicate < replicates && !open.empty(); ++replicate) {
    Evaluator evaluator(belief, query, readings, sampling, key.child(replicate));
    for (auto& [at, scores] : open) {
      scores.push_back(evaluator.score(Outlook::now, probes.first(counts[at])));
      found[at] = {.objective = scores.front()};
    }
    // Drawn worlds may agree a few times by missing something rare. Listed ones miss nothing.
    if (replicate + 1 == (listed ? 2 : replicates)) {
      std::erase_if(open, [](const auto& entry) { return agree(entry.second); });
    }
  }
  for (const auto& [at, scores] : open) {
    found[at] = {.objective = moments_of(scores).mean, .se = standard_error(scores)};
  }
  return found;
}

}  // namespace sonde
