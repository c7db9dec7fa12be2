#include "sonde/sim/query/flown_scores.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/query/bank_limit.h"
#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/query/regression/regression_forecaster.h"
#include "sonde/sim/query/scorer.h"
#include "sonde/sim/query/untie.h"
#include "sonde/sim/world/running_belief.h"
#include "sonde/sim/world/sensor.h"

namespace sonde {
namespace {

constexpr std::size_t most_flights = 1024;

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

/// Whether the belief after readings is, on average, the belief before. One that learns the laws of
/// real values takes their scale from the readings, so it is not.
bool keeps_its_prior(const Belief& belief) {
  const Domain& domain = *belief.domain();
  const auto given = [](const ParameterTraits& each) { return each.certain.has_value(); };
  return std::ranges::count(domain.traits, ValueType::real, &AttributeTraits::type) == 0 ||
         (belief.without_units().empty() && std::ranges::all_of(domain.parameters, given));
}

/// Scores what one flight has read. Threads share it.
class FlightJudge {
 public:
  FlightJudge(const Belief& belief, const Query& query, std::span<const Reading> before, Key key)
      : query_(query), before_(before) {
    // The fall in entropy varies far less between flights than a mission's score. It has the same
    // mean if the belief keeps its prior.
    if (informs() && query.objective.best_share == 1 && query.spread != Spread::wide &&
        !query.of->uses_visited() && keeps_its_prior(belief)) {
      Arena arena;
      falls_ = make_sample_grader(query, sample(belief, 16 * Scorer::worlds, key, arena), arena);
    } else {
      scorer_.emplace(query, belief.shared_from_this());
    }
  }

  /// Errors of a plain mean average out over the flights. A choice of the best would favour them.
  [[nodiscard]] std::size_t draws() const {
    const bool chooses = query_.objective.top || query_.objective.best_share < 1;
    return Scorer::worlds / (chooses ? 2 : 4);
  }

  /// `after` has the `drawn` readings too.
  [[nodiscard]] double score(const Belief& after, std::span<const Reading> drawn, Key key) const {
    if (falls_) {
      Arena arena;
      return falls_->gain(sample(after, draws(), key, arena), arena);
    }
    // Information counts from now, so earlier readings can matter to it only as visits.
    std::vector<Reading> readings;
    if (!informs() || !(drawn.empty() || scorer_->scores_revealed())) {
      readings.assign(before_.begin(), before_.end());
    }
    readings.insert(readings.end(), drawn.begin(), drawn.end());
    return scorer_->score(after, readings, key, draws());
  }

  /// The standard error that is small enough.
  [[nodiscard]] double tolerance(const RouteScore& score) const {
    constexpr double share = 0.01;
    constexpr double nats = 0.005;
    return std::max(share * std::abs(score.objective), informs() ? nats : 0);
  }

 private:
  [[nodiscard]] AnswerSample sample(const Belief& belief, std::size_t worlds, Key key,
                                    Arena& arena) const {
    AnswerSample drawn = draw_answers(*query_.of, belief, {}, worlds, key, arena);
    if (query_.spread == Spread::continuous && needs_regression(belief)) {
      drawn.answers = untied(drawn.answers, *belief.draw(word_bits, key), belief, arena);
    }
    return drawn;
  }

  [[nodiscard]] bool informs() const {
    return query_.objective.kind == Objective::Kind::information;
  }

  const Query& query_;
  std::span<const Reading> before_;
  std::unique_ptr<SampleGrader> falls_;
  std::optional<Scorer> scorer_;
};

struct DrawnFlight {
  std::size_t number = 0;
  std::vector<Reading> readings;
};

/// Those that start with the same readings come together, so that a belief which keeps its recent
/// updates makes them once.
std::vector<DrawnFlight> draw_flights(const Belief& belief, std::span<const Probe> probes,
                                      std::size_t first, std::size_t end, Key key) {
  std::vector<DrawnFlight> flights(end - first);
  share_among_cores(first, end, belief, 1, [&](std::size_t number) {
    flights[number - first] = {number, draw_readings(belief, probes, key.child(number).child(0))};
  });
  std::ranges::sort(flights, [](const DrawnFlight& a, const DrawnFlight& b) {
    return std::ranges::lexicographical_compare(a.readings, b.readings, {}, &Reading::value,
                                                &Reading::value);
  });
  return flights;
}

std::size_t flights_for(const RouteStart& start) {
  constexpr std::size_t fewest = 16;
  return std::max(fewest, static_cast<std::size_t>(start.effort * most_flights));
}

}  // namespace

double standard_error(std::span<const double> values) {
  return moments_of(values).spread / std::sqrt(static_cast<double>(values.size() - 1));
}

void fly_route(const Belief& belief, const Query& query, std::span<const Reading> before,
               std::span<const Probe> probes, std::vector<RouteStart*> starts, Key key) {
  constexpr std::size_t first_round = 256;
  const FlightJudge judge(belief, query, before, key.child(most_flights));
  const auto fly = [&](const DrawnFlight& flight) {
    RunningBelief running(belief.shared_from_this());
    for (RouteStart* start : starts) {
      if (flight.number < start->scores.size()) {
        const auto read = std::span(flight.readings).first(start->probes);
        start->scores[flight.number] =
            judge.score(running.given(read), read, key.child(flight.number).child(1));
      }
    }
  };
  for (RouteStart* start : starts) {
    start->scores.resize(std::min(first_round, flights_for(*start)));
  }
  // The first round shows how many flights the second needs.
  for (std::size_t first = 0; !starts.empty(); first += first_round) {
    std::size_t end = 0;
    for (const RouteStart* start : starts) {
      end = std::max(end, start->scores.size());
    }
    const std::vector<DrawnFlight> flights =
        draw_flights(belief, probes.first(starts.back()->probes), first, end, key);
    share_among_cores(0, flights.size(), belief, judge.draws(),
                      [&](std::size_t at) { fly(flights[at]); });
    std::erase_if(starts, [&](RouteStart* start) {
      start->found = summed_up(start->scores, query.objective.best_share);
      const double excess = start->found.se / judge.tolerance(start->found);
      if (first > 0 || flights_for(*start) <= first_round || !(excess > 1)) {
        return true;
      }
      start->scores.resize(static_cast<std::size_t>(
          std::min<double>(flights_for(*start), std::ceil(first_round * excess * excess))));
      return false;
    });
  }
}

}  // namespace sonde
