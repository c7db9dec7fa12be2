#include "sonde/sim/query/flown_scores.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/query/bank_limit.h"
#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/query/flight_judge.h"
#include "sonde/sim/query/fresh_beliefs.h"
#include "sonde/sim/world/sampled_belief.h"
#include "sonde/sim/world/sensor.h"

namespace sonde {
namespace {

// Flights come in groups. Each has beliefs and judges of its own, so groups share no error.
constexpr std::size_t fewest_flight_groups = 16;
constexpr std::size_t most_flight_groups = 64;
constexpr std::size_t most_flights_a_group = 16;

/// The flights to one start of the route. Their scores go group by group.
struct FlightTally {
  RouteStart* start = nullptr;
  std::size_t a_group = 0;
  std::size_t most_groups = 0;
  std::vector<double> full;
  std::vector<double> thin;  ///< The same as `full` if there are no thin beliefs.

  void make_room(std::size_t groups) {
    full.resize(groups * a_group);
    thin.resize(full.size());
  }
  [[nodiscard]] std::size_t groups() const { return full.size() / a_group; }
};

/// The mean over the best share of some equally likely scores, and each group's part in its error.
/// Only how far a score lies above the share's edge makes it vary.
struct GroupedMean {
  GroupedMean(std::span<const double> scores, std::size_t a_group, double share)
      : parts(scores.size() / a_group) {
    std::vector<Outcome> outcomes;
    outcomes.reserve(scores.size());
    for (const double score : scores) {
      outcomes.push_back({1 / static_cast<double>(scores.size()), score});
    }
    const BestShare best(outcomes, share);
    mean = best.mean;
    for (std::size_t at = 0; at < scores.size(); ++at) {
      parts[at / a_group] +=
          std::max(scores[at], best.lowest) / share / static_cast<double>(a_group);
    }
  }

  double mean = 0;
  std::vector<double> parts;
};

RouteScore summed_up(const FlightTally& tally, double share) {
  GroupedMean full(tally.full, tally.a_group, share);
  const GroupedMean thin(tally.thin, tally.a_group, share);
  std::ranges::transform(full.parts, thin.parts, full.parts.begin(), without_sample_bias);
  return {.objective = without_sample_bias(full.mean, thin.mean), .se = standard_error(full.parts)};
}

/// How many groups would give the mean to 1%, or information to 0.005 nats.
std::size_t groups_needed(const FlightTally& tally, const Objective& objective) {
  constexpr double share = 0.01;
  constexpr double nats = 0.005;
  const RouteScore& found = tally.start->found;
  const double excess =
      found.se / std::max(share * std::abs(found.objective),
                          objective.kind == Objective::Kind::information ? nats : 0);
  const double wanted = std::ceil(static_cast<double>(tally.groups()) * excess * excess);
  return excess > 1
             ? static_cast<std::size_t>(std::min(static_cast<double>(tally.most_groups), wanted))
             : tally.groups();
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

/// A belief that follows one flight, and skips the beliefs that are not asked for.
class FlightBelief {
 public:
  explicit FlightBelief(std::shared_ptr<const Belief> start) : belief_(std::move(start)) {}

  /// `readings` start with those of the last call.
  const Belief& given(std::span<const Reading> readings, Key key) {
    if (const auto news = readings.subspan(believed_); !news.empty()) {
      const SampledBelief* sampled = as_sampled(*belief_);
      belief_ = sampled != nullptr ? sampled->given_at_once(news, key.child(believed_))
                                   : belief_->given(news);
      believed_ = readings.size();
    }
    return *belief_;
  }

 private:
  std::shared_ptr<const Belief> belief_;
  std::size_t believed_ = 0;
};

class RouteFlights {
 public:
  RouteFlights(const Belief& belief, const Query& query, std::span<const Reading> before,
               std::span<const Probe> probes)
      : belief_(belief), query_(query), before_(before), probes_(probes) {}

  void fly(std::span<RouteStart* const> starts, Key key) {
    plan(starts, key.child(most_flight_groups));
    // The first round shows how many groups the second needs.
    fly_groups(0, key);
    for (FlightTally& tally : tallies_) {
      tally.make_room(groups_needed(tally, query_.objective));
    }
    std::erase_if(tallies_,
                  [](const auto& tally) { return tally.groups() == fewest_flight_groups; });
    if (!tallies_.empty()) {
      fly_groups(fewest_flight_groups, key);
    }
  }

 private:
  /// Where the belief is dear to update, there are smaller samples and fewer flights, and so a
  /// larger stated error.
  void plan(std::span<RouteStart* const> starts, Key key) {
    constexpr double first_round_work = 4e7;
    constexpr double both_rounds_work = 1e7;  // If the first takes less.
    constexpr double fewest = 2 * fewest_flight_groups;
    constexpr double first_round = fewest_flight_groups * most_flights_a_group;
    constexpr double most = most_flight_groups * most_flights_a_group;
    // A group's own start takes about as much as the belief has so far.
    const double work = 1 + work_of_a_flight(starts, key) + work_in(belief_) / most_flights_a_group;
    thinning_ = work * first_round > first_round_work ? 2 : 1;
    const double affordable = std::max(
        std::clamp(static_cast<double>(thinning_) * first_round_work / work, fewest, first_round),
        std::min(both_rounds_work / work, most));
    for (RouteStart* start : starts) {
      const auto flights = static_cast<std::size_t>(start->effort * affordable);
      const std::size_t a_group =
          std::clamp<std::size_t>(flights / fewest_flight_groups, 1, most_flights_a_group);
      tallies_.push_back({.start = start,
                          .a_group = a_group,
                          .most_groups = a_group < most_flights_a_group ? fewest_flight_groups
                                                                        : flights / a_group});
      tallies_.back().make_room(fewest_flight_groups);
    }
  }

  /// By flights that are not scored, so that no score bears on how many there are. As many of
  /// them stop at each start as its effort calls for.
  [[nodiscard]] double work_of_a_flight(std::span<RouteStart* const> starts, Key key) const {
    if (as_sampled(belief_) == nullptr) {
      return 0;
    }
    std::array<double, 4> works{};
    share_among_cores(0, works.size(), belief_, FlightJudge::draws(query_), [&](std::size_t at) {
      const std::vector<Reading> readings =
          draw_readings(belief_, probes_.first(starts.back()->probes), key.child(at).child(0));
      FlightBelief believed(belief_.shared_from_this());
      double work = 0;
      for (const RouteStart* start : starts) {
        if (start->effort * works.size() > static_cast<double>(at) + 0.5) {
          const auto read = std::span(readings).first(start->probes);
          work = work_in(believed.given(read, key.child(at).child(1))) - work_in(belief_);
        }
      }
      // A wide answer takes in each reading alone.
      works.at(at) = query_.spread == Spread::wide
                         ? work_in(*belief_.given(readings)) - work_in(belief_)
                         : work;
    });
    return moments_of(std::span<const double>(works)).mean;
  }

  void fly_groups(std::size_t first, Key key) {
    const std::size_t end = std::ranges::max_element(tallies_, {}, &FlightTally::groups)->groups();
    share_among_cores(first, end, belief_, FlightJudge::draws(query_),
                      [&](std::size_t group) { fly_group(group, key.child(group)); });
    for (const FlightTally& tally : tallies_) {
      tally.start->found = summed_up(tally, query_.objective.best_share);
    }
  }

  void fly_group(std::size_t group, Key key) {
    const FreshBeliefs fresh(belief_, query_, key.child(0), thinning_);
    std::vector<std::vector<Reading>> flights;
    for (const FlightTally& tally : tallies_) {
      while (group < tally.groups() && flights.size() < tally.a_group) {
        flights.push_back(draw_readings(*fresh.full, probes_.first(tallies_.back().start->probes),
                                        key.child(1).child(flights.size())));
      }
    }
    judge_group(group, fresh.full, flights, false, key.child(2));
    if (fresh.thin) {
      judge_group(group, fresh.thin, flights, true, key.child(2));
    }
  }

  void judge_group(std::size_t group, const std::shared_ptr<const Belief>& belief,
                   std::span<const std::vector<Reading>> flights, bool thin, Key key) {
    const FlightJudge judge(*belief, query_, before_, key.child(most_flights_a_group));
    const bool wide = query_.spread == Spread::wide;
    for (std::size_t number = 0; number < flights.size(); ++number) {
      const Key own = key.child(number);
      FlightBelief believed(belief);
      for (FlightTally& tally : tallies_) {
        if (group < tally.groups() && number < tally.a_group) {
          const auto read = std::span(flights[number]).first(tally.start->probes);
          const std::size_t at = group * tally.a_group + number;
          tally.thin[at] =
              judge.score(wide ? *belief : believed.given(read, own.child(0)), read, own.child(1));
          if (!thin) {
            tally.full[at] = tally.thin[at];
          }
        }
      }
    }
  }

  const Belief& belief_;
  const Query& query_;
  std::span<const Reading> before_;
  std::span<const Probe> probes_;
  std::size_t thinning_ = 1;
  std::vector<FlightTally> tallies_;
};

}  // namespace

double standard_error(std::span<const double> values) {
  return moments_of(values).spread / std::sqrt(static_cast<double>(values.size() - 1));
}

void fly_route(const Belief& belief, const Query& query, std::span<const Reading> before,
               std::span<const Probe> probes, std::span<RouteStart* const> starts, Key key) {
  RouteFlights(belief, query, before, probes).fly(starts, key);
}

}  // namespace sonde
