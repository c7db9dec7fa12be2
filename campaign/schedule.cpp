#include "sonde/campaign/schedule.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "sonde/core/error.h"

namespace sonde {
namespace {

using namespace std::chrono_literals;

/// How far the threads may run ahead of a slow mission. It bounds memory.
constexpr std::size_t slots_per_thread = 2048;

/// Delivering quick missions in batches keeps the writer's buffers in one core's cache.
constexpr std::uint64_t delivery_batch = 128;

/// Threads claim missions one at a time, so no grain needs tuning and a finished mission never
/// waits inside a batch. Results wait in a ring until those before them are delivered.
class Schedule {
 public:
  Schedule(const Work& work, std::size_t threads)
      : work_(work), ring_(threads * slots_per_thread), next_(work.first), delivered_(work.first) {}

  void play_missions() {
    stop_on_failure([&] {
      for (std::uint64_t mission = next_++; mission < work_.end && wait_for_slot(mission);
           mission = next_++) {
        Slot& slot = ring_[mission % ring_.size()];
        // A planner that waits for tasks of its own must not pick up another of these loops.
        tbb::this_task_arena::isolate([&] { slot.trial = work_.play(mission, stop_); });
        slot.ready.store(true, std::memory_order_release);
        if (mission % delivery_batch == 0) {
          deliver_unless_busy();
        }
      }
    });
  }

  void keep_time(const std::stop_token& finished, const std::atomic<bool>* interrupt) {
    std::mutex unshared;
    std::unique_lock asleep(unshared);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(asleep, finished, 50ms, [&] { return finished.stop_requested(); })) {
      if (interrupt != nullptr && *interrupt) {
        stop_ = true;
      }
      const std::scoped_lock lock(delivery_);
      deliver();
      unless_failed(work_.tick);
    }
  }

  void finish() {
    deliver();
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  struct alignas(64) Slot {
    std::atomic<bool> ready = false;
    Trial trial;
  };

  /// False if the work has been stopped.
  bool wait_for_slot(std::uint64_t mission) {
    const auto is_taken = [&] { return mission >= delivered_ + ring_.size(); };
    while (!stop_ && is_taken()) {
      deliver_unless_busy();
      if (is_taken()) {
        std::this_thread::sleep_for(500us);
      }
    }
    return !stop_;
  }

  void deliver_unless_busy() {
    if (const std::unique_lock lock(delivery_, std::try_to_lock); lock) {
      deliver();
    }
  }

  /// Needs `delivery_`. It frees the slots only at the end, so it goes round at most once.
  void deliver() {
    unless_failed([&] {
      std::uint64_t mission = delivered_;
      for (; ring_[mission % ring_.size()].ready.load(std::memory_order_acquire); ++mission) {
        Slot& slot = ring_[mission % ring_.size()];
        work_.deliver(mission, std::exchange(slot.trial, {}));
        slot.ready.store(false, std::memory_order_relaxed);
      }
      delivered_ = mission;
    });
  }

  /// After a failure, half a mission may have been delivered, so nothing more may be.
  void unless_failed(const auto& action) {
    if (!failed_) {
      stop_on_failure(action);
    }
  }

  void stop_on_failure(const auto& action) {
    try {
      action();
    } catch (const Interrupted&) {
      stop_ = true;
    } catch (...) {
      if (!failed_.exchange(true)) {
        failure_ = std::current_exception();
      }
      stop_ = true;
    }
  }

  const Work& work_;
  std::vector<Slot> ring_;
  std::atomic<bool> stop_ = false;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  alignas(64) std::atomic<std::uint64_t> next_;
  alignas(64) std::atomic<std::uint64_t> delivered_;
  std::mutex delivery_;
};

}  // namespace

void run_in_order(const Work& work, std::size_t threads, const std::atomic<bool>* interrupt) {
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  threads = threads == 0 ? cores : threads;
  const tbb::global_control allowance(tbb::global_control::max_allowed_parallelism,
                                      std::max(threads, cores));
  Schedule schedule(work, threads);
  {
    const std::jthread clock(
        [&](const std::stop_token& finished) { schedule.keep_time(finished, interrupt); });
    tbb::task_arena(static_cast<int>(threads)).execute([&] {
      tbb::task_group players;
      for (std::size_t thread = 0; thread < threads; ++thread) {
        players.run([&] { schedule.play_missions(); });
      }
      players.wait();
    });
  }
  schedule.finish();
}

}  // namespace sonde
