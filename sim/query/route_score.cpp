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
#include "sonde/sim/query/fresh_beliefs.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"
#include "sonde/sim/query/outcome_limit.h"
#include "sonde/sim/query/plain_value.h"
#include "sonde/sim/query/query_reach.h"
#include "sonde/sim/query/regression/regression_forecaster.h"
#include "sonde/sim/world/sampled_belief.h"

namespace sonde {
namespace {

constexpr std::uint64_t for_fresh_beliefs = 1000;  // Past the keys that a forecaster uses.
constexpr std::uint64_t for_outcome_limit = 1001;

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

/// Says where a forecast would err low, since it rests on a regression or too few worlds read
/// alike.
class ForecastReach {
 public:
  ForecastReach(const Belief& belief, const Query& query, std::span<const Reading> before, Key key)
      : belief_(belief), query_(query), before_(before), key_(key) {}

  [[nodiscard]] bool needs_flights(std::span<const Probe> probes) {
    if (belief_.enumeration() != nullptr || is_plain_mean(query_.objective)) {
      return false;
    }
    if (needs_regression(belief_)) {
      return query_.spread != Spread::few || !splits_by(probes);
    }
    std::vector<Probe> flags;
    std::ranges::copy_if(probes, std::back_inserter(flags), [&](const Probe& probe) {
      return belief_.domain()->type(probe.attribute) == ValueType::binary;
    });
    return !flags.empty() && rests_on_flags(belief_, query_) && !splits_by(flags);
  }

 private:
  [[nodiscard]] bool splits_by(std::span<const Probe> probes) {
    const std::size_t worlds = careful_sampling(belief_).worlds;
    const bool few = OutcomeLimit(worlds).admits({}, probes, *belief_.domain());
    if (!few || probes.empty() || !outgrows_cells(belief_, query_)) {
      return few;
    }
    if (!limit_) {
      // Flights that update a learned belief are dear, and have errors of about 0.005 nats or more.
      const double slack = needs_regression(belief_) ? 8 : 1;
      Arena arena;
      limit_.emplace(query_,
                     draw_answers(*query_.of, belief_, sites_read(before_), worlds, key_, arena),
                     arena, slack);
    }
    return limit_->admits({}, probes, *belief_.domain());
  }

  const Belief& belief_;
  const Query& query_;
  std::span<const Reading> before_;
  Key key_;
  std::optional<OutcomeLimit> limit_;
};

/// Fills in one of the scores of each start that has room for it.
void forecast_once(const Belief& belief, const Query& query, std::span<const Reading> before,
                   std::span<const Probe> probes, std::span<RouteStart* const> starts,
                   std::size_t replicate, Key key) {
  std::vector<RouteStart*> open;
  std::ranges::copy_if(starts, std::back_inserter(open),
                       [&](const RouteStart* start) { return replicate < start->scores.size(); });
  if (open.empty()) {
    return;
  }
  const auto forecast = [&](const Belief& from, const auto& combine) {
    Evaluator evaluator(from, query, before, careful_sampling(belief), key);
    for (RouteStart* start : open) {
      double& score = start->scores[replicate];
      score = combine(score, evaluator.score(Outlook::now, probes.first(start->probes)));
    }
  };
  const FreshBeliefs fresh(belief, query, key.child(for_fresh_beliefs));
  forecast(*fresh.full, [](double /*none*/, double score) { return score; });
  if (fresh.thin && work_in(belief) > 0) {
    forecast(*fresh.thin, without_sample_bias);
  }
}

/// Takes the mean of several independent forecasts.
void forecast_route(const Belief& belief, const Query& query, std::span<const Reading> before,
                    std::span<const Probe> probes, std::vector<RouteStart*> starts, Key key) {
  constexpr std::size_t fewest = 2;
  constexpr std::size_t most = 16;
  const Enumeration* all = belief.enumeration();
  const Sampling sampling = careful_sampling(belief);
  const auto forecast = [&](std::size_t replicate) {
    forecast_once(belief, query, before, probes, starts, replicate, key.child(replicate));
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
  ForecastReach reach(belief, query, readings, key.child(for_outcome_limit));
  for (std::size_t at = 0; at < counts.size(); ++at) {
    starts[at] = {.probes = counts[at], .effort = weights.empty() ? 1 : effort_for(weights[at])};
    const bool flies = !flown.empty() || reach.needs_flights(probes.first(counts[at]));
    (flies ? flown : forecast).push_back(&starts[at]);
  }
  if (!flown.empty()) {
    fly_route(belief, query, readings, probes, flown, key);
  }
  forecast_route(belief, query, readings, probes, std::move(forecast), key);
  std::vector<RouteScore> found(starts.size());
  std::ranges::transform(starts, found.begin(), &RouteStart::found);
  return found;
}

}  // namespace sonde
