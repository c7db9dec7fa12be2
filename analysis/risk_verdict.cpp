#include "sonde/analysis/risk_verdict.h"

#include <algorithm>
#include <cmath>

namespace sonde {
namespace {

constexpr double most_trials = 1e9;

/// The twins' interval allows for a weight, not yet met, of this many times the heaviest.
constexpr double unseen_weight = 3;

/// Fractions of a failure, which only forecasts have, are rounded outwards.
Estimate counted_rate(double failures, double errors, double trials, double error_rate) {
  const auto whole = [](double count) { return static_cast<std::uint64_t>(count); };
  const std::uint64_t unsafe = whole(std::min(std::ceil(failures + errors), trials));
  Estimate rate = estimate_rate(whole(failures), whole(trials), error_rate);
  if (unsafe > whole(failures)) {
    rate.high = estimate_rate(unsafe, whole(trials), error_rate).high;
  }
  return rate;
}

/// Kish's effective size: the square of the weights' sum, over the sum of their squares.
double effective_losses(const Estimate& twins) {
  const auto count = static_cast<double>(twins.count);
  const double spread = twins.se / twins.mean;
  return std::isfinite(spread) ? count / (1 + (count - 1) * spread * spread) : 0;
}

Estimate allowed_at(const Estimate& reward, const RiskBound& bound) {
  const auto at = [&](double score, double otherwise) {
    return std::isnan(score) ? otherwise : bound(score);
  };
  const double constant = bound.constant() ? bound.chances.front() : Estimate::unknown;
  return {.count = reward.count,
          .mean = at(reward.mean, constant),
          .se = (at(reward.mean + reward.se, constant) - at(reward.mean - reward.se, constant)) / 2,
          .low = at(reward.low, bound.chances.front()),
          .high = at(reward.high, bound.chances.back())};
}

RiskVerdict verdict_on(const Estimate& rate, const Estimate& allowed) {
  if (rate.high <= allowed.low) {
    return RiskVerdict::holds;
  }
  return rate.low > allowed.high ? RiskVerdict::violated : RiskVerdict::undecided;
}

/// The interval that `growth` times as many values would have.
Estimate narrowed(Estimate estimate, double growth) {
  estimate.low = std::lerp(estimate.mean, estimate.low, 1 / std::sqrt(growth));
  estimate.high = std::lerp(estimate.mean, estimate.high, 1 / std::sqrt(growth));
  return estimate;
}

/// Up to two significant digits.
double rounded_up(double count) {
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(count)) - 1));
  return std::ceil(count / unit) * unit;
}

std::optional<std::uint64_t> trials_to_decide(const RiskSummary& risk, double rate_error_rate) {
  const auto done = static_cast<double>(risk.counted.count);
  const auto decides = [&](double trials) {
    const double growth = trials / done;
    const Estimate rate =
        risk.uses_twins
            ? narrowed(risk.by_twins, growth)
            : counted_rate(growth * static_cast<double>(risk.failures),
                           growth * static_cast<double>(risk.errors), trials, rate_error_rate);
    return verdict_on(rate, narrowed(risk.allowed, growth)) != RiskVerdict::undecided;
  };
  if (done == 0 || !decides(most_trials)) {
    return std::nullopt;
  }
  double enough = most_trials;
  for (double too_few = done; enough > 1.02 * too_few + 1;) {
    const double middle = std::round(std::sqrt(too_few * enough));
    (decides(middle) ? enough : too_few) = middle;
  }
  return static_cast<std::uint64_t>(rounded_up(enough));
}

}  // namespace

std::string_view name(RiskVerdict verdict) {
  switch (verdict) {
    case RiskVerdict::holds:
      return "holds";
    case RiskVerdict::violated:
      return "violated";
    case RiskVerdict::undecided:
      break;
  }
  return "undecided";
}

void RiskTally::add(const Outcome& outcome) {
  ++trials_;
  failures_ += outcome.failed ? 1 : 0;
  errors_ += outcome.error ? 1 : 0;
  scores_.add(outcome.score);
  charged_.add(outcome.charged);
  twins_.add(outcome.twin_loss);
  heaviest_twin_ = std::fmax(heaviest_twin_, outcome.twin_loss);
}

RiskSummary RiskTally::summary(const RiskTerms& terms, ScoreRange scores, double error_rate) const {
  RiskSummary risk{.terms = terms,
                   .error_rate = error_rate,
                   .failures = failures_,
                   .errors = errors_,
                   .charged = charged_.estimate({.least = 0}, error_rate)};
  // With twins the rate has two intervals, which share its chance of error.
  const double each = twins_.estimate().count > 0 ? error_rate / 2 : error_rate;
  risk.counted = counted_rate(static_cast<double>(failures_), static_cast<double>(errors_),
                              static_cast<double>(trials_), each);
  risk.by_twins = twins_.estimate({0, unseen_weight * heaviest_twin_}, each);
  risk.twin_losses = effective_losses(risk.by_twins);
  if (risk.twin_losses < fewest_twin_losses) {
    risk.by_twins.low = risk.by_twins.high = Estimate::unknown;
  }

  risk.uses_twins = errors_ == 0 && risk.by_twins.count == trials_ &&
                    risk.by_twins.low <= risk.counted.high &&
                    risk.counted.low <= risk.by_twins.high;
  risk.rate = risk.counted;
  if (risk.uses_twins) {
    risk.rate = risk.by_twins.se < risk.counted.se || failures_ == 0 ? risk.by_twins : risk.counted;
    risk.rate.low = std::max(risk.counted.low, risk.by_twins.low);
    risk.rate.high = std::min(risk.counted.high, risk.by_twins.high);
    risk.rate.mean = std::clamp(risk.rate.mean, risk.rate.low, risk.rate.high);
  }

  if (terms.bounded()) {
    risk.allowed = allowed_at(reward(scores, error_rate), terms.bound);
    risk.reward_unlimited = !terms.bound.constant() && std::isinf(scores.most);
    if (risk.awaits_reward()) {
      risk.allowed.high = terms.bound.chances.back();
    }
    risk.verdict = verdict_on(risk.rate, risk.allowed);
    const bool needs_reward = risk.awaits_reward() && risk.rate.mean >= risk.allowed.mean;
    if (risk.verdict == RiskVerdict::undecided && !needs_reward) {
      risk.trials_needed = trials_to_decide(risk, each);
    }
  }
  return risk;
}

// A bound may depend on the reward only if no score is below 0. So the low end allows for a rare
// mission that is lost with nothing, and takes a missing score as 0.
Estimate RiskTally::reward(ScoreRange range, double error_rate) const {
  range.least = std::max(range.least, 0.0);
  if (const Estimate seen = scores_.estimate(); seen.se == 0 && std::isinf(range.most)) {
    range.most = seen.mean;
  }
  Estimate reward = scores_.estimate(range, error_rate);
  reward.low *= static_cast<double>(reward.count) / static_cast<double>(trials_);
  return reward;
}

}  // namespace sonde
