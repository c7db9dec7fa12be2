#include "sonde/campaign/campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <optional>

#include "sonde/campaign/crash_catcher.h"
#include "sonde/campaign/mpi/ranks.h"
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

/// After a crash, lets the missions under way end, then saves them and ends the run.
class CrashRescue {
 public:
  CrashRescue(const CrashLog& log, const Ranks* ranks) : log_(log), ranks_(ranks) {}

  [[nodiscard]] const Crashes& crashes() const { return crashes_; }

  /// `next` is the first mission that the recorder lacks.
  void tick(Recorder& recorder, std::uint64_t next) {
    const Clock::time_point now = Clock::now();
    if (crashes_.empty()) {
      deadline_ = now + 5s;
    }
    if (crashes_.empty() || next != next_) {
      next_ = next;
      last_arrival_ = now;
    }
    take_note();
    if (crashes_.empty() ||
        (now < deadline_ && (next <= crashes_.rbegin()->first || now < last_arrival_ + 200ms))) {
      return;
    }
    recorder.checkpoint();
    if (!CrashCatcher::caught().empty()) {
      CrashCatcher::die();
    }
    throw std::runtime_error("a rank crashed. What was finished is saved; go on with --resume");
  }

 private:
  void take_note() {
    crashes_.merge(CrashCatcher::caught());
    if (ranks_ == nullptr) {
      return;
    }
    for (const auto& [mission, signal] : ranks_->crashes()) {
      if (crashes_.emplace(mission, signal).second) {
        CrashLog::append(log_.path().c_str(), mission, signal);  // That rank may not see our disk.
      }
    }
  }

  const CrashLog& log_;
  const Ranks* ranks_;
  Crashes crashes_;
  std::uint64_t next_ = 0;
  Clock::time_point last_arrival_;
  Clock::time_point deadline_;
};

std::uint64_t missions_per_trial(const Study& study) {
  return study.cases.size() * study.cases.at(0).planners.size();
}

void check_size(const Study& study, const std::optional<Shard>& shard) {
  const std::uint64_t most = std::numeric_limits<std::int64_t>::max() / missions_per_trial(study);
  if (study.trials > most) {
    throw InputError(fmt::format("this study can have at most {} trials", most));
  }
  if (shard && !shard->valid()) {
    throw InputError(fmt::format("there is no {}", shard->name()));
  }
  if (shard && shard->count > study.trials) {
    throw InputError(fmt::format("{} shards need at least as many trials, and the study has {}",
                                 shard->count, study.trials));
  }
}

}  // namespace

Trial play_mission(const Study& study, std::uint64_t mission, const std::atomic<bool>& stop) {
  const CrashCatcher::Blame blame(mission);
  const MissionIndex at = locate(study, mission);
  const Case& played = study.cases[at.case_index];
  return played.simulator.run(played.planners[at.planner].make,
                              {.seed = study.seed,
                               .trial = at.trial,
                               .interrupt = &stop,
                               .snapshot_stride = played.replays.snapshot_stride(at.trial),
                               .twin = study.rare_events});
}

Progress run_campaign(const Study& study, const std::filesystem::path& results,
                      const CampaignOptions& options) {
  const Clock::time_point start = Clock::now();
  check_size(study, options.shard);
  const Shard part = options.shard.value_or(Shard{});
  const std::uint64_t first = part.first_trial(study.trials) * missions_per_trial(study);
  const std::uint64_t missions = part.trials(study.trials) * missions_per_trial(study);
  Recorder recorder(study, results, options.if_exists, options.shard);
  CrashLog log(results);
  std::optional<CrashCatcher> catcher;
  if (options.catch_crashes) {
    catcher.emplace(log);
  }
  const std::uint64_t resumed = recorder.missions();
  const auto progress = [&] {
    return Progress{.missions = missions,
                    .done = recorder.missions(),
                    .resumed = resumed,
                    .elapsed_s = std::chrono::duration<double>(Clock::now() - start).count()};
  };

  const auto play = [&](std::uint64_t mission, const std::atomic<bool>& stop) {
    std::optional<Trial> crashed = crashed_trial(log.crashes(), mission);
    return crashed ? std::move(*crashed) : play_mission(study, mission, stop);
  };
  const auto deliver = [&](std::uint64_t mission, const Trial& trial) {
    recorder.record(locate(study, mission), trial);
  };
  CheckpointTimer timer;
  CrashRescue rescue(log, options.ranks);
  const auto tick = [&] {
    rescue.tick(recorder, first + recorder.missions());
    timer.tick(recorder);
    if (options.on_progress) {
      options.on_progress(progress());
    }
  };
  const auto stand_in = [&](std::uint64_t mission) {
    return crashed_trial(rescue.crashes(), mission);
  };
  const Work work{first + resumed, first + missions, play, deliver, tick, stand_in};
  if (options.ranks != nullptr) {
    options.ranks->run_in_order(work, log.crashes(), options.interrupt);
  } else {
    run_in_order(work, options.threads, options.interrupt);
  }
  recorder.checkpoint();
  log.clear_if_within(first + recorder.missions());
  return progress();
}

}  // namespace sonde
