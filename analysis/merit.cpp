#include "sonde/analysis/merit.h"

#include <algorithm>
#include <cmath>
#include <vector>

// The mean of the best share q of X is the least, over all edges t, of the plain mean of
// t + max(X - t, 0) / q (Rockafellar and Uryasev). The edge at which the share begins attains it.
// So the mean at the sample's edge gives the estimate and an upper limit, and the least of the
// lower limits at the edges that might be the true one is a lower limit.

namespace sonde {
namespace {

using Side = RunningMean::Side;

/// Rare differences that are fewer than this say too little about the size of the next.
constexpr std::uint64_t telling_differences = 30;

/// Turns values into those whose plain mean is wanted.
struct Edge {
  double at = 0;
  double share = 1;

  double operator()(double value) const {
    return share == 1 ? value : at + std::max(value - at, 0.0) / share;
  }
};

/// The sample's own edge, and then the ends of a confidence interval for the true one.
std::vector<Edge> likely_edges(std::span<const double> values, const Averaging& averaging) {
  const double share = averaging.best_share;
  if (share == 1 || values.empty()) {
    return {Edge{}};
  }
  std::vector<double> ranked(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  const double below = count * (1 - share);
  const double doubt = 1 + std::sqrt(-2 * std::log(averaging.error_rate) * below * share);
  std::vector<Edge> edges;
  for (const double rank : {below, below - doubt, below + doubt}) {
    const auto nth = ranked.begin() + static_cast<std::ptrdiff_t>(std::clamp(rank, 0.0, count - 1));
    std::ranges::nth_element(ranked, nth);
    const bool unseen = rank < 0 && std::isfinite(averaging.range.least);
    edges.push_back({unseen ? std::min(averaging.range.least, *nth) : *nth, share});
  }
  return edges;
}

/// A plain mean, at one choice of edges.
struct Candidate {
  RunningMean values;
  ScoreRange range;
};

/// One side of the interval that holds all the candidates' intervals.
struct Envelope {
  double limit = 0;
  double chance_of_zero = 0;
  bool known = false;  ///< Whether any candidate has an interval. One without adds just its mean.
};

Envelope envelope(std::span<const Candidate> candidates, Side side, double error_rate) {
  const double outward = side == Side::high ? 1 : -1;
  Envelope all{.limit = outward * ScoreRange{}.least};
  for (const auto& [values, range] : candidates) {
    const Estimate estimate = values.estimate(range, error_rate);
    const bool known = !std::isnan(estimate.low);
    const double limit = !known ? estimate.mean : side == Side::high ? estimate.high : estimate.low;
    const double chance = known ? values.chance_of_zero(side, range) : outward * limit >= 0 ? 1 : 0;
    all = {.limit = outward * std::max(outward * all.limit, outward * limit),
           .chance_of_zero = std::max(all.chance_of_zero, chance),
           .known = all.known || known};
  }
  return all;
}

/// Both lists start with the candidate at the samples' own edges.
PairedDifference enclose(std::span<const Candidate> for_low, std::span<const Candidate> for_high,
                         const ScoreRange& range, double error_rate) {
  PairedDifference result{.estimate = for_low.front().values.estimate()};
  Estimate& estimate = result.estimate;
  const Envelope low = envelope(for_low, Side::low, error_rate);
  const Envelope high = envelope(for_high, Side::high, error_rate);
  if (low.known || high.known) {
    const bool inside = range.least <= estimate.mean && estimate.mean <= range.most;
    estimate.low = inside ? std::max(low.limit, range.least) : low.limit;
    estimate.high = inside ? std::min(high.limit, range.most) : high.limit;
    result.p_value = std::min(1.0, 2 * std::min(low.chance_of_zero, high.chance_of_zero));
  } else if (estimate.se == 0) {
    result.p_value = estimate.mean == 0 ? 1 : std::exp2(1 - static_cast<double>(estimate.count));
  }
  return result;
}

double beyond_rounding(double a, double b) {
  return std::abs(a - b) < 1e-9 * std::max(std::abs(a), std::abs(b)) ? 0 : a - b;
}

/// With each infinite end moved in to the furthest value, unless that leaves a single point.
ScoreRange as_seen(const ScoreRange& range, std::span<const double> a, std::span<const double> b) {
  const ScoreRange seen{
      std::isinf(range.least) ? std::min(std::ranges::min(a), std::ranges::min(b)) : range.least,
      std::isinf(range.most) ? std::max(std::ranges::max(a), std::ranges::max(b)) : range.most};
  return beyond_rounding(seen.most, seen.least) > 0 ? seen : range;
}

}  // namespace

Estimate best_share_mean(std::span<const double> values, const Averaging& averaging) {
  const ScoreRange& range = averaging.range;
  std::vector<Candidate> candidates;
  for (const Edge& edge : likely_edges(values, averaging)) {
    Candidate candidate{.range = {edge(range.least), edge(range.most)}};
    for (const double value : values) {
      candidate.values.add(edge(value));
    }
    candidates.push_back(candidate);
  }
  return enclose(candidates, std::span(candidates).first(1), range, averaging.error_rate).estimate;
}

PairedDifference paired_difference(std::span<const double> a, std::span<const double> b,
                                   const Averaging& averaging) {
  std::uint64_t wins = 0;
  std::uint64_t losses = 0;
  for (std::size_t trial = 0; trial < a.size(); ++trial) {
    const double gap = beyond_rounding(a[trial], b[trial]);
    wins += gap > 0 ? 1 : 0;
    losses += gap < 0 ? 1 : 0;
  }
  // Planners that seldom part ways may do so, in a trial not yet met, by as much as scores vary.
  const bool rare = wins + losses < telling_differences && 2 * (wins + losses) < a.size();
  const ScoreRange range = rare ? as_seen(averaging.range, a, b) : averaging.range;

  const auto candidate_at = [&](const Edge& of_a, const Edge& of_b) {
    Candidate candidate{
        .range = {of_a(range.least) - of_b(range.most), of_a(range.most) - of_b(range.least)}};
    for (std::size_t trial = 0; trial < a.size(); ++trial) {
      candidate.values.add(beyond_rounding(of_a(a[trial]), of_b(b[trial])));
    }
    return candidate;
  };
  const std::vector<Edge> edges_a = likely_edges(a, averaging);
  const std::vector<Edge> edges_b = likely_edges(b, averaging);
  std::vector for_low{candidate_at(edges_a.front(), edges_b.front())};
  std::vector for_high{for_low.front()};
  for (std::size_t other = 1; other < edges_a.size(); ++other) {
    for_low.push_back(candidate_at(edges_a[other], edges_b.front()));
    for_high.push_back(candidate_at(edges_a.front(), edges_b[other]));
  }

  PairedDifference result =
      enclose(for_low, for_high, {range.least - range.most, range.most - range.least},
              averaging.error_rate);
  result.wins = wins;
  result.losses = losses;
  return result;
}

}  // namespace sonde
