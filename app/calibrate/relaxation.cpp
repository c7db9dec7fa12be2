#include "sonde/app/calibrate/relaxation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace sonde {
namespace {

using Outcome = Relaxation::Outcome;

struct Round {
  double share;       ///< Of the allowed risk, that the search aims to use.
  double error_part;  ///< Of the certificate's chance of error. The parts sum to 1.
};
constexpr std::array<Round, 3> rounds{{{0.9, 0.6}, {0.8, 0.3}, {0.65, 0.1}}};

constexpr double most_relax = 1024;
constexpr std::uint64_t first_trials = 250;

/// About how many trials pass nine times in ten, if the search's means are right.
double trials_to_certify(const RiskSummary& risk) {
  constexpr double standard_errors = 4.3;  // Three for the certificate, and the rest for power.
  const auto trials = static_cast<double>(risk.counted.count);
  const double room =
      risk.allowed.mean - risk.rate.mean - static_cast<double>(risk.errors) / trials;
  if (!(room > 0)) {
    return HUGE_VAL;
  }
  // Skewed weights carry the interval much further up than the standard error says.
  const double spread = std::max(risk.rate.se, (risk.rate.high - risk.rate.mean) / 2.25);
  const double by_spread =
      trials * std::pow(standard_errors * (spread + risk.allowed.se) / room, 2);
  // Intervals also allow for losses of a kind not yet met, and twins need enough of their own.
  return std::max(by_spread,
                  risk.uses_twins ? trials * 4 * fewest_twin_losses / risk.twin_losses : 12 / room);
}

bool for_any_slot(const RelaxedTrials& trials, const std::function<bool(std::size_t)>& test) {
  for (std::size_t slot = 0; slot < trials.slots(); ++slot) {
    if (test(slot)) {
      return true;
    }
  }
  return false;
}

/// Every relaxation meets the same worlds and the same luck, so that neighbours differ by little
/// more than the relaxation itself.
class RelaxationSearch {
 public:
  RelaxationSearch(const RelaxableStudy& study, const RelaxationLimits& limits)
      : study_(study), limits_(limits) {}

  /// With at least so many trials, as far as the limit allows.
  const RelaxedTrials& at(double relax, std::uint64_t trials = first_trials) {
    RelaxedTrials& played = played_.try_emplace(relax, study_, relax).first->second;
    played.extend_to(std::min(trials, limits_.search_trials));
    return played;
  }

  /// Doubles, and then bisects. Of relaxations that fly alike, it gives the least.
  std::optional<double> furthest(double share) {
    if (!fits(1, share)) {
      return std::nullopt;
    }
    double low = 1;
    while (!saturated(low) && fits(2 * low, share)) {
      low *= 2;
    }
    for (double high = saturated(low) ? low : 2 * low; high > 1.03 * low;) {
      const double middle = std::round(50 * (low + high)) / 100;
      (fits(middle, share) ? low : high) = middle;
    }
    return std::ranges::find_if(played_, [&](auto& one) { return alike(one.first, low); })->first;
  }

  /// `furthest` itself if it gains. More room can lead a planner astray, so a lesser one still may;
  /// those that earned most are tried first.
  std::optional<double> gainful(double furthest, double share) {
    if (gains(furthest)) {
      return furthest;
    }
    std::multimap<double, double, std::greater<>> by_gain;
    for (const auto& [relax, played] : played_) {
      if (relax < furthest) {
        by_gain.emplace(largest_gain(played), relax);
      }
    }
    for (const auto& [gain, relax] : by_gain) {
      if (gain > 0 && gains(relax) && fits(relax, share)) {
        return relax;
      }
    }
    return std::nullopt;
  }

  bool saturated(double relax) { return alike(relax, most_relax); }

  bool gains(double relax) {
    const auto shown = [&](std::uint64_t trials) {
      const RelaxedTrials& relaxed = at(relax, trials);
      const RelaxedTrials& strict = at(1, trials);
      return for_any_slot(relaxed, [&](std::size_t slot) {
        const PairedDifference gain = relaxed.gain_over(strict, slot);
        return gain.estimate.low > 0 || (gain.estimate.se == 0 && gain.estimate.mean > 0);
      });
    };
    return shown(first_trials) || shown(limits_.search_trials);
  }

  bool any_gains() {
    return std::ranges::any_of(played_, [&](auto& one) { return gains(one.first); });
  }

  /// At least as many as the search plays, and no more than the limit.
  std::uint64_t trials_needed(double relax) {
    const RelaxedTrials& played = at(relax, limits_.search_trials);
    auto most = static_cast<double>(played.trials());
    for (std::size_t slot = 0; slot < played.slots(); ++slot) {
      most = std::max(most, trials_to_certify(played.risk(slot, usual_error_rate)));
    }
    return static_cast<std::uint64_t>(
        std::min(std::ceil(most / 100) * 100, static_cast<double>(limits_.most_trials)));
  }

 private:
  double largest_gain(const RelaxedTrials& played) {
    double largest = 0;
    for (std::size_t slot = 0; slot < played.slots(); ++slot) {
      largest = std::max(largest, played.gain_over(at(1), slot).estimate.mean);
    }
    return largest;
  }

  /// It plays more trials only while the answer is in doubt.
  bool fits(double relax, double share) {
    for (std::uint64_t trials = first_trials;; trials *= 4) {
      const RelaxedTrials& played = at(relax, trials);
      const auto any_over = [&](double Estimate::*rate, double Estimate::*allowed) {
        return for_any_slot(played, [&](std::size_t slot) {
          const RiskSummary risk = played.risk(slot, usual_error_rate);
          return risk.rate.*rate > share * risk.allowed.*allowed;
        });
      };
      if (any_over(&Estimate::low, &Estimate::high)) {
        return false;
      }
      if (played.trials() == limits_.search_trials || !any_over(&Estimate::high, &Estimate::low)) {
        return !any_over(&Estimate::mean, &Estimate::mean) && !too_close(played);
      }
    }
  }

  /// Far under the bound, what is hard to certify is the lack of losses, which relaxing cures.
  [[nodiscard]] bool too_close(const RelaxedTrials& played) const {
    return for_any_slot(played, [&](std::size_t slot) {
      const RiskSummary risk = played.risk(slot, usual_error_rate);
      return risk.share_used() > 0.5 &&
             trials_to_certify(risk) > static_cast<double>(limits_.most_trials);
    });
  }

  bool alike(double first, double second) {
    const RelaxedTrials& other = at(second);
    const RelaxedTrials& one = at(first);
    return !for_any_slot(one, [&](std::size_t slot) {
      const PairedDifference gain = one.gain_over(other, slot);
      return gain.wins + gain.losses > 0;
    });
  }

  const RelaxableStudy& study_;
  RelaxationLimits limits_;
  std::map<double, RelaxedTrials> played_;
};

std::vector<Relaxation::Change> changes_of(const RelaxedTrials& before, const RelaxedTrials* after,
                                           double error_rate) {
  const Header& header = before.header();
  std::vector<Relaxation::Change> changes;
  for (std::size_t slot = 0; slot < before.slots(); ++slot) {
    const std::size_t case_index = slot / header.planners.size();
    const Aim aim = header.aim(case_index);
    Relaxation::Change change{
        .planner = header.planners[slot % header.planners.size()],
        .case_index = case_index,
        .setting = {header.settings(case_index), aim},
        .before = {before.merit(slot).times(aim.sign()), before.risk(slot, error_rate)}};
    if (after != nullptr) {
      change.after = {after->merit(slot).times(aim.sign()), after->risk(slot, error_rate)};
      change.gain = after->gain_over(before, slot).estimate;
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace

// A relaxation and its number of trials are fixed before its seed is played, and the attempts share
// one chance of error. All slots must pass, so a wrong certificate needs a wrong verdict in the one
// that is furthest over: there is nothing to correct for their number.
Relaxation find_relaxation(const RelaxableStudy& study, const RelaxationLimits& limits) {
  RelaxationSearch search(study, limits);
  Relaxation found{.search_seed = search.at(1).header().seed};
  for (const auto& [share, error_part] : rounds) {
    std::optional<double> furthest = search.furthest(share);
    if (furthest && !found.attempts.empty()) {  // A noisy search might offer the same again.
      furthest = std::min(*furthest,
                          std::round(100 * std::lerp(1, found.attempts.back().relax, 0.8)) / 100);
    }
    const std::optional<double> relax = furthest ? search.gainful(*furthest, share) : std::nullopt;
    if (!relax) {
      if (found.attempts.empty()) {
        found.outcome = !furthest            ? Outcome::no_room
                        : search.any_gains() ? Outcome::no_gain
                                             : Outcome::not_limiting;
      }
      break;
    }
    const std::uint64_t offset = found.attempts.size() + 1;
    const double error_rate = error_part * certificate_error_rate;
    RelaxedTrials fresh(study, *relax, offset);
    // After a failure, the search's means are known to promise too much.
    const std::uint64_t least = found.attempts.empty() ? 0 : 3 * found.attempts.back().trials;
    fresh.extend_to(std::min(std::max(search.trials_needed(*relax), least), limits.most_trials));
    const bool passed = !for_any_slot(fresh, [&](std::size_t slot) {
      return fresh.risk(slot, error_rate).verdict != RiskVerdict::holds;
    });
    found.attempts.push_back({*relax, fresh.header().seed, fresh.trials(), passed});
    if (passed) {
      RelaxedTrials strict(study, 1, offset);
      strict.extend_to(std::min(fresh.trials(), limits.search_trials));
      found.outcome = Outcome::certified;
      found.saturated = search.saturated(*relax);
      found.changes = changes_of(strict, &fresh, error_rate);
      return found;
    }
  }
  found.changes = changes_of(search.at(1), nullptr, usual_error_rate);
  return found;
}

}  // namespace sonde
