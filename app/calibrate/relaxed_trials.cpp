#include "sonde/app/calibrate/relaxed_trials.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ostream>

#include "sonde/analysis/tally.h"
#include "sonde/campaign/progress.h"
#include "sonde/campaign/recorder.h"
#include "sonde/campaign/schedule.h"
#include "sonde/sim/mission/play.h"

namespace sonde {

void RelaxedTrials::extend_to(std::uint64_t trials) {
  if (trials <= trials_) {
    return;
  }
  Study study = source_.study_at(relax_);
  study.seed += seed_offset_;
  header_ = header_of(study);
  for (Aim& aim : header_.aims) {
    aim.rank_by.clear();  // Risk is traded for the query's reward, whatever a gauge says.
  }
  tallies_.resize(header_.missions_per_trial());
  merits_.resize(tallies_.size());
  source_.log << fmt::format("Playing {} trials of seed {} at relax = {}.\n", trials, study.seed,
                             relax_);

  using Style = ProgressDisplay::Style;
  ProgressDisplay display(source_.log, source_.log_is_terminal ? Style::bar : Style::lines);
  const std::uint64_t first = trials_ * slots();
  Progress progress{.missions = trials * slots(), .done = first, .resumed = first};
  const auto start = std::chrono::steady_clock::now();
  const auto play = [&](std::uint64_t mission, const std::atomic<bool>& stop) {
    const MissionIndex at = locate(study, mission);
    const Case& played = study.cases[at.case_index];
    return run_for_ending(
        played.simulator, played.planners[at.planner].make,
        {.seed = study.seed, .trial = at.trial, .interrupt = &stop, .twin = true});
  };
  const auto deliver = [&](std::uint64_t mission, const Trial& trial) {
    add(mission % slots(), trial);
    ++progress.done;
  };
  const auto tick = [&] {
    progress.elapsed_s =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    display.show(progress);
  };
  run_in_order(
      {.first = first, .end = progress.missions, .play = play, .deliver = deliver, .tick = tick},
      source_.threads, nullptr);
  trials_ = trials;
}

RiskSummary RelaxedTrials::risk(std::size_t slot, double error_rate) const {
  return tallies_[slot].summary(header_.risk(case_of(slot)), header_.score_range(case_of(slot)),
                                error_rate);
}

Estimate RelaxedTrials::merit(std::size_t slot) const {
  return best_share_mean(merits_[slot], merit_averaging(header_, case_of(slot), usual_error_rate));
}

PairedDifference RelaxedTrials::gain_over(const RelaxedTrials& other, std::size_t slot) const {
  const std::size_t shared = std::min(trials_, other.trials_);
  return paired_difference(
      std::span(merits_[slot]).first(shared), std::span(other.merits_[slot]).first(shared),
      merit_averaging(header_, case_of(slot), usual_error_rate / static_cast<double>(slots())));
}

void RelaxedTrials::add(std::size_t slot, const Trial& trial) {
  tallies_[slot].add({.failed = trial.ending == Ending::failure,
                      .error = trial.ending == Ending::error,
                      .score = trial.score.value_or(Estimate::unknown),
                      .charged = trial.risk(),
                      .twin_loss = trial.twin_loss.value_or(Estimate::unknown)});
  const Aim& aim = header_.aims[case_of(slot)];
  merits_[slot].push_back(aim.until ? -trial.cost.value_or(aim.miss_cost)
                                    : trial.score.value_or(0));
}

std::size_t RelaxedTrials::case_of(std::size_t slot) const {
  return slot / header_.planners.size();
}

}  // namespace sonde
