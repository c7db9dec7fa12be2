#include "sonde/sim/query/route_score.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "sonde/sim/query/evaluator.h"

namespace sonde {
namespace {

constexpr std::size_t replicates = 16;

bool agree(std::span<const double> scores) {
  const auto [least, most] = std::ranges::minmax(scores);
  return most - least <= 1e-12 * std::abs(most);
}

}  // namespace

RouteScore score_route(const Belief& prior, const Query& query, std::span<const Probe> probes,
                       Key key) {
  const bool listed = prior.enumeration() != nullptr;
  const Sampling sampling = listed ? Sampling{.worlds = Sampling::all, .outcomes = 4096}
                                   : Sampling{.worlds = 16'384, .outcomes = 256};
  std::vector<double> scores;
  for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
    Evaluator evaluator(prior, query, {}, sampling, key.child(replicate));
    scores.push_back(evaluator.score(Outlook::now, probes));
    // Drawn worlds may agree a few times by missing something rare. Listed ones miss nothing.
    if (scores.size() == (listed ? 2 : replicates) && agree(scores)) {
      return {.objective = scores.front()};
    }
  }
  const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / replicates;
  double squares = 0;
  for (const double score : scores) {
    squares += (score - mean) * (score - mean);
  }
  return {.objective = mean, .se = std::sqrt(squares / (replicates * (replicates - 1)))};
}

}  // namespace sonde
