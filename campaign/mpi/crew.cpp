#include "sonde/campaign/mpi/crew.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "sonde/campaign/crash_catcher.h"

namespace sonde::mpi {

struct Crew::State {
  State(decltype(Work::play) player, std::size_t count)
      : play(std::move(player)),
        threads(count),
        allowance(tbb::global_control::max_allowed_parallelism, count + 1),
        arena(static_cast<int>(count), 0) {}

  /// A thread that finds nothing to play goes back to TBB, to help with planners' own tasks.
  void play_missions() {
    std::unique_lock lock(mutex);
    while (!queue.empty() && !stop) {
      const std::uint64_t mission = queue.front();
      queue.pop_front();
      lock.unlock();
      try {
        // A planner that waits for tasks of its own must not pick up another of these loops.
        std::string trial =
            tbb::this_task_arena::isolate([&] { return pack(play(mission, stop)); });
        lock.lock();
        news.played.push_back({mission, std::move(trial)});
      } catch (const std::exception& error) {
        if (!lock.owns_lock()) {
          lock.lock();
        }
        if (!stop.exchange(true)) {
          news.failure = error.what();
        }
      }
    }
    --players;
  }

  decltype(Work::play) play;
  std::size_t threads;
  tbb::global_control allowance;
  tbb::task_arena arena;
  std::atomic<bool> stop = false;
  std::size_t crashes_reported = 0;

  std::mutex mutex;  ///< For all below.
  std::deque<std::uint64_t> queue;
  std::size_t players = 0;
  Report news;
};

Crew::Crew(decltype(Work::play) play, std::size_t threads)
    : state_(std::make_unique<State>(std::move(play), threads)) {}

Crew::~Crew() {
  state_->stop = true;
  for (std::unique_lock lock(state_->mutex); state_->players > 0; lock.lock()) {
    lock.unlock();
    if (!CrashCatcher::caught().empty()) {
      CrashCatcher::die();
    }
    std::this_thread::sleep_for(poll_pause);
  }
}

void Crew::assign(std::uint64_t first, std::uint64_t end) {
  const std::scoped_lock lock(state_->mutex);
  for (std::uint64_t mission = first; mission < end; ++mission) {
    state_->queue.push_back(mission);
    if (state_->players < state_->threads) {
      ++state_->players;
      state_->arena.enqueue([state = state_.get()] { state->play_missions(); });
    }
  }
}

Report Crew::report() {
  Crashes crashes = CrashCatcher::caught();
  const std::scoped_lock lock(state_->mutex);
  if (std::exchange(state_->crashes_reported, crashes.size()) != crashes.size()) {
    state_->news.crashes = std::move(crashes);
  }
  return std::exchange(state_->news, {});
}

}  // namespace sonde::mpi
