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

/// How far the threads may run ahead of a slow mission or a slow writer. Together these bound
/// memory, and the work that is left after an interrupt.
constexpr std::size_t slots_per_thread = 2048;
constexpr std::size_t most_waiting_rows = 500'000;

/// The slots alone bound missions as small as this, so threads need not contend to count them.
constexpr std::size_t small_mission_rows = 32;

/// Delivering small missions in batches keeps the writer's buffers in one core's cache.
constexpr std::uint64_t delivery_batch = 128;

/// A delivery ends at this many rows, so that it frees room and lets the clock in.
constexpr std::size_t delivery_rows = 32'768;

std::size_t rows_of(const Trial& trial) { return 1 + trial.moves.size() + trial.readings.size(); }

/// Threads claim missions one at a time, so no grain needs tuning and a finished mission never
/// waits inside a batch. Results wait in a ring until those before them are delivered.
class Schedule {
 public:
  Schedule(const Work& work, std::size_t threads, const std::atomic<bool>* interrupt)
      : work_(work),
        interrupt_(interrupt),
        ring_(threads * slots_per_thread),
        next_(work.first),
        delivered_(work.first) {}

  void play_missions() {
    stop_on_failure([&] {
      for (std::uint64_t mission = next_++; mission < work_.end && wait_for_room(mission);
           mission = next_++) {
        Slot& slot = slot_of(mission);
        // A planner that waits for tasks of its own must not pick up another of these loops.
        tbb::this_task_arena::isolate([&] { slot.trial = work_.play(mission, stop_); });
        const std::size_t rows = rows_of(slot.trial);
        if (rows > small_mission_rows) {
          waiting_rows_ += rows;
        }
        slot.ready.store(true, std::memory_order_release);
        if (rows > small_mission_rows || mission % delivery_batch == 0) {
          deliver_unless_busy();
        }
      }
    });
  }

  void keep_time(const std::stop_token& finished) {
    std::mutex unshared;
    std::unique_lock asleep(unshared);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(asleep, finished, 50ms, [&] { return finished.stop_requested(); })) {
      heed_interrupt();  // For the players that are deep in a mission.
      clock_is_waiting_ = true;
      const std::scoped_lock lock(delivery_);
      clock_is_waiting_ = false;
      deliver_some();
      unless_failed([&] { stand_in_for_next(); });
      unless_failed(work_.tick);
    }
  }

  void finish() {
    while (deliver_some()) {
    }
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  struct alignas(64) Slot {
    std::atomic<bool> ready = false;
    Trial trial;
  };

  Slot& slot_of(std::uint64_t mission) { return ring_[mission % ring_.size()]; }

  void heed_interrupt() {
    if (interrupt_ != nullptr && *interrupt_) {
      stop_ = true;
    }
  }

  /// Needs `delivery_`.
  void stand_in_for_next() {
    Slot& slot = slot_of(delivered_);
    if (auto trial =
            work_.stand_in && delivered_ < work_.end ? work_.stand_in(delivered_) : std::nullopt) {
      slot.trial = std::move(*trial);
      slot.ready = true;
    }
  }

  /// The mission that the others wait for always has room.
  [[nodiscard]] bool has_room(std::uint64_t mission) const {
    const std::uint64_t ahead = mission - delivered_;
    return ahead == 0 || (ahead < ring_.size() && waiting_rows_ < most_waiting_rows);
  }

  /// False if the work has been stopped.
  bool wait_for_room(std::uint64_t mission) {
    for (heed_interrupt(); !stop_ && !has_room(mission); heed_interrupt()) {
      if (!deliver_unless_busy()) {
        std::this_thread::sleep_for(500us);
      }
    }
    return !stop_;
  }

  /// A mutex is not fair, so players stand back for the clock.
  bool deliver_unless_busy() {
    std::unique_lock lock(delivery_, std::defer_lock);
    return !clock_is_waiting_ && lock.try_lock() && deliver_some();
  }

  /// Needs `delivery_`. Returns whether there was anything to deliver.
  bool deliver_some() {
    std::size_t all_rows = 0;
    unless_failed([&] {
      std::uint64_t mission = delivered_;
      for (; all_rows < delivery_rows && slot_of(mission).ready.load(std::memory_order_acquire);
           ++mission) {
        Slot& slot = slot_of(mission);
        const std::size_t rows = rows_of(slot.trial);
        work_.deliver(mission, std::exchange(slot.trial, {}));
        slot.ready.store(false, std::memory_order_relaxed);
        all_rows += rows;
        if (rows > small_mission_rows) {
          waiting_rows_ -= rows;
        }
      }
      delivered_ = mission;
    });
    return all_rows > 0;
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
  const std::atomic<bool>* interrupt_;
  std::vector<Slot> ring_;
  std::atomic<bool> stop_ = false;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  alignas(64) std::atomic<std::uint64_t> next_;
  alignas(64) std::atomic<std::uint64_t> delivered_;
  std::atomic<std::size_t> waiting_rows_ = 0;  ///< Of the missions in the ring that are not small.
  alignas(64) std::mutex delivery_;
  std::atomic<bool> clock_is_waiting_ = false;
};

}  // namespace

void run_in_order(const Work& work, std::size_t threads, const std::atomic<bool>* interrupt) {
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  threads = threads == 0 ? cores : threads;
  const tbb::global_control allowance(tbb::global_control::max_allowed_parallelism,
                                      std::max(threads, cores));
  Schedule schedule(work, threads, interrupt);
  {
    const std::jthread clock(
        [&](const std::stop_token& finished) { schedule.keep_time(finished); });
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
