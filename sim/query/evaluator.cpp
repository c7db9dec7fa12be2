#include "sonde/sim/query/evaluator.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace sonde {
namespace {

constexpr std::size_t most_scores_kept = std::size_t{1} << 21;

double ceiling_of(const Query& query) {
  const Objective& objective = query.objective;
  const bool is_chance =
      objective.top ||
      (objective.kind == Objective::Kind::probability && query.spread == Spread::few) ||
      (objective.kind == Objective::Kind::value &&
       query.of->type().kind == AnswerType::Kind::boolean);
  return is_chance ? 1 : std::numeric_limits<double>::infinity();
}

struct BestShare {
  double mean = 0;
  double lowest = 0;  ///< The score at which the share ends. It may take only part of that outcome.
};

BestShare best_share_of(std::span<Outcome> outcomes, double share) {
  std::ranges::sort(outcomes, std::greater{}, &Outcome::score);
  BestShare best;
  double left = share;
  for (auto outcome = outcomes.begin(); outcome != outcomes.end() && left > 1e-12; ++outcome) {
    best.mean += std::min(left, outcome->chance) / share * outcome->score;
    best.lowest = outcome->score;
    left -= outcome->chance;
  }
  return best;
}

/// The chances of scoring more than `score`, and of scoring the same.
std::pair<double, double> chances_against(std::span<const Outcome> outcomes, double score) {
  double more = 0;
  double same = 0;
  for (const Outcome& outcome : outcomes) {
    if (std::abs(outcome.score - score) <= 1e-9 * std::abs(score) + 1e-12) {
      same += outcome.chance;
    } else if (outcome.score > score) {
      more += outcome.chance;
    }
  }
  return {more, same};
}

}  // namespace

Evaluator::Evaluator(const Belief& belief, const Query& query, std::span<const Reading> readings,
                     const Sampling& sampling, Key key)
    : forecaster_(
          make_forecaster({belief.shared_from_this(), query, sites_read(readings), sampling, key})),
      best_share_(query.objective.best_share),
      ceiling_(ceiling_of(query)) {}

double Evaluator::score(Outlook outlook, std::span<const Probe> planned) {
  std::uint64_t key = step(outlook).hash;
  for (const Probe& probe : planned) {
    key += hash(probe);
  }
  if (const double* known = scores_.find(key)) {
    return *known;
  }
  const Arena::Scope scope(scratch_);
  const double score =
      best_share_ == 1
          ? forecaster_->mean(seen(outlook), planned, scratch_)
          : best_share_of(forecaster_->outcomes(seen(outlook), planned, scratch_), best_share_)
                .mean;
  if (scores_.size() < most_scores_kept) {
    scores_[key] = score;
  }
  return score;
}

double Evaluator::score_on(Window window, std::span<const Probe> planned) {
  const Arena::Scope scope(scratch_);
  return best_share_of(forecaster_->outcomes_on(window, planned, scratch_), best_share_).mean;
}

std::span<const Branch> Evaluator::branches(Outlook outlook, const Probe& probe) {
  const std::uint64_t key = step(outlook).hash + hash(probe);
  if (const auto* known = branches_.find(key)) {
    return *known;
  }
  const std::span<const Reading> before = seen(outlook);
  const auto earlier =
      std::ranges::find(before, Probe{probe.attribute, probe.site}, &Reading::probe);
  if (earlier != before.end()) {
    return branches_[key] = lasting_.filled(1, Branch{outlook, 1, *earlier->value});
  }

  const Arena::Scope scope(scratch_);
  const std::span<const Showing> showings = forecaster_->showings(before, probe, scratch_);
  const std::span<Branch> branches = lasting_.take<Branch>(showings.size());
  std::ranges::transform(showings, branches.begin(), [&](const Showing& showing) {
    const std::uint64_t sum = step(outlook).hash + hash(probe, showing.shown);
    Outlook& next = outlooks_[sum];
    if (next == Outlook::now) {
      next = static_cast<Outlook>(steps_.size());
      steps_.push_back({outlook, {probe, showing.shown}, sum});
    }
    return Branch{next, showing.chance, showing.shown};
  });
  return branches_[key] = branches;
}

double Evaluator::share_left(std::span<const Probe> planned, std::span<const Reading> seen) {
  if (best_share_ == 1) {
    return 1;
  }
  std::vector<Probe> rest(planned.begin(), planned.end());
  seen_.clear();
  for (const Reading& reading : seen) {
    if (const auto probe = std::ranges::find(rest, reading.probe); probe != rest.end()) {
      rest.erase(probe);
      if (reading.value) {
        seen_.push_back(reading);
      }
    }
  }
  const Arena::Scope scope(scratch_);
  const std::span<Outcome> before = forecaster_->outcomes({}, planned, scratch_);
  const std::span<Outcome> after = forecaster_->outcomes(seen_, rest, scratch_);
  if (after.empty()) {
    return best_share_;
  }
  // Outcomes that tie at the edge of the share are all in it by the same fraction.
  const double edge = best_share_of(before, best_share_).lowest;
  const auto [more, same] = chances_against(before, edge);
  const auto [more_after, same_after] = chances_against(after, edge);
  const double left = more_after + same_after * std::clamp((best_share_ - more) / same, 0.0, 1.0);
  return left < 1e-9 ? 0 : left > 1 - 1e-9 ? 1 : left;
}

// Sorted, so that rounding does not depend on which order was met first.
std::span<const Reading> Evaluator::seen(Outlook outlook) {
  seen_.clear();
  for (; outlook != Outlook::now; outlook = step(outlook).before) {
    seen_.push_back(step(outlook).reading);
  }
  std::ranges::sort(seen_, {}, [](const Reading& reading) {
    return std::tuple(reading.probe.site, reading.probe.attribute, *reading.value);
  });
  return seen_;
}

}  // namespace sonde
