#include "sonde/campaign/campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <optional>

#include "sonde/campaign/crash_catcher.h"
#include "sonde/campaign/recorder.h"
#include "sonde/campaign/schedule.h"

namespace sonde {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// A checkpoint copies the file, so they thin out as it grows, to take a twentieth of the time.
/// But when missions stop arriving, nothing is held up, and what is finished goes out soon.
class CheckpointTimer {
 public:
  void tick(Recorder& recorder) {
    const Clock::time_point now = Clock::now();
    if (recorder.missions() != missions_) {
      missions_ = recorder.missions();
      last_arrival_ = now;
      unpublished_ = true;
    }
    if (unpublished_ && (now >= due_ || now >= last_arrival_ + shortest_pause)) {
      recorder.checkpoint();
      unpublished_ = false;
      due_ = now + std::max(shortest_pause, 20 * (Clock::now() - now));
    }
  }

 private:
  static constexpr Clock::duration shortest_pause = 500ms;

  std::uint64_t missions_ = 0;
  bool unpublished_ = false;
  Clock::time_point last_arrival_;
  Clock::time_point due_ = Clock::now() + shortest_pause;
};

std::uint64_t count_missions(const Study& study) {
  const std::uint64_t per_trial = study.cases.size() * study.cases.at(0).planners.size();
  const std::uint64_t most = std::numeric_limits<std::int64_t>::max() / per_trial;
  if (study.trials > most) {
    throw InputError(fmt::format("this study can have at most {} trials", most));
  }
  return study.trials * per_trial;
}

}  // namespace

Progress run_campaign(const Study& study, const std::filesystem::path& results,
                      const CampaignOptions& options) {
  const Clock::time_point start = Clock::now();
  const std::uint64_t missions = count_missions(study);
  std::error_code unreadable;  // The recorder explains it.
  const bool resuming =
      options.if_exists == IfExists::resume && std::filesystem::exists(results, unreadable);
  Recorder recorder(study, results, options.if_exists);
  CrashLog crashes(results);
  if (!resuming) {
    crashes.clear();
  }
  std::optional<CrashCatcher> catcher;
  if (options.catch_crashes) {
    catcher.emplace(crashes);
  }
  const std::uint64_t resumed = recorder.missions();
  const auto progress = [&] {
    return Progress{.missions = missions,
                    .done = recorder.missions(),
                    .resumed = resumed,
                    .elapsed_s = std::chrono::duration<double>(Clock::now() - start).count()};
  };

  const auto play = [&](std::uint64_t mission, const std::atomic<bool>& stop) {
    if (const std::optional<std::string> cause = crashes.cause(mission)) {
      return Trial{.ending = Ending::error, .error = *cause};
    }
    const CrashCatcher::Blame blame(mission);
    const MissionIndex at = locate(study, mission);
    const Case& played = study.cases[at.case_index];
    return played.simulator.run(played.planners[at.planner].make,
                                {.seed = study.seed,
                                 .trial = at.trial,
                                 .interrupt = &stop,
                                 .snapshot_stride = played.replays.snapshot_stride(at.trial),
                                 .twin = study.rare_events});
  };
  const auto deliver = [&](std::uint64_t mission, const Trial& trial) {
    recorder.record(locate(study, mission), trial);
  };
  CheckpointTimer timer;
  const auto tick = [&] {
    timer.tick(recorder);
    CrashCatcher::save_if_crashed([&] { recorder.checkpoint(); });
    if (options.on_progress) {
      options.on_progress(progress());
    }
  };
  run_in_order({.first = resumed, .end = missions, .play = play, .deliver = deliver, .tick = tick},
               options.threads, options.interrupt);
  recorder.checkpoint();
  crashes.clear_if_within(recorder.missions());
  return progress();
}

}  // namespace sonde
