#include "sonde/campaign/mpi/dispatch.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <numeric>
#include <thread>

#include "sonde/campaign/mpi/crew.h"

namespace sonde::mpi {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Ranks hold this much work in reserve, so that quick missions never wait for a message.
constexpr std::chrono::duration<double> reserve_time = 100ms;

/// Nothing is handed out while this much waits behind a slow mission or for the writer.
constexpr std::size_t most_waiting_bytes(std::size_t threads) { return (128 + threads) << 18; }

class Dispatcher {
 public:
  Dispatcher(const Work& work, const DispatchSetting& setting)
      : work_(work),
        setting_(setting),
        all_threads_(std::reduce(setting.threads.begin(), setting.threads.end())),
        held_(setting.threads.size()),
        crew_(work.play, setting.threads.front()) {}

  bool run() {
    while (delivered_ < work_.end || !setting_.crashes.empty()) {
      take(0, crew_.report());
      while (const std::optional<Message> message = setting_.world.receive()) {
        take(message->sender, unpack<Report>(message->bytes));
      }
      if (setting_.interrupt != nullptr && *setting_.interrupt) {
        interrupted_ = true;
      }
      hand_out();
      const bool caught_up = deliver();
      work_.tick();
      if (caught_up && interrupted_ && setting_.crashes.empty()) {
        break;
      }
      if (caught_up) {
        std::this_thread::sleep_for(poll_pause);
      }
    }
    return delivered_ >= work_.end;
  }

 private:
  void take(std::size_t rank, Report report) {
    if (!report.failure.empty()) {
      throw std::runtime_error(fmt::format("on rank {}: {}", rank, report.failure));
    }
    held_[rank] -= report.played.size();
    for (PlayedMission& played : report.played) {
      waiting_bytes_ += played.trial.size();
      waiting_.at(played.mission - delivered_) = std::move(played.trial);
    }
    setting_.crashes.merge(report.crashes);
    interrupted_ = interrupted_ || report.interrupted;
  }

  /// How many missions a thread should have in hand: one, unless they are quick. Some planners may
  /// be slow and others quick, so the pace is that of whole trials.
  [[nodiscard]] std::uint64_t missions_in_hand(std::uint64_t left) const {
    const std::uint64_t done = delivered_ - work_.first;
    if (done < setting_.missions_per_trial) {
      return 1;
    }
    const auto in_reserve_time = static_cast<std::uint64_t>(
        static_cast<double>(done) * (reserve_time / (Clock::now() - start_)));
    // Reserves start small, and shrink again so that the ranks end together.
    return 1 + std::min({in_reserve_time, 4 * done, left / 2}) / all_threads_;
  }

  void hand_out() {
    if (interrupted_ || !setting_.crashes.empty() ||
        (waiting_bytes_ > most_waiting_bytes(all_threads_) && !waiting_.empty())) {
      return;
    }
    // The last rank comes first, since this one also writes.
    for (std::size_t rank = held_.size(); rank-- > 0;) {
      const std::uint64_t first = delivered_ + waiting_.size();
      const std::uint64_t left = work_.end - std::min(first, work_.end);
      const std::uint64_t each = missions_in_hand(left);
      const std::uint64_t full = setting_.threads[rank] * each;
      // Topping up by a quarter or more keeps the messages few.
      if (left == 0 || held_[rank] + setting_.threads[rank] * (each / 4) >= full) {
        continue;
      }
      const std::uint64_t count = std::min(full - held_[rank], left);
      held_[rank] += count;
      waiting_.resize(waiting_.size() + count);
      if (rank == 0) {
        crew_.assign(first, first + count);
      } else {
        setting_.world.send(rank, pack(Directive{.first = first, .end = first + count}));
      }
    }
  }

  /// Returns false if it broke off, to let messages in.
  bool deliver() {
    for (const auto until = Clock::now() + 5 * poll_pause; Clock::now() < until; ++delivered_) {
      if (waiting_.empty()) {
        return true;
      }
      const std::string& bytes = waiting_.front();
      const std::optional<Trial> trial =
          bytes.empty() ? work_.stand_in(delivered_) : unpack<Trial>(bytes);
      if (!trial) {
        return true;
      }
      work_.deliver(delivered_, *trial);
      waiting_bytes_ -= bytes.size();
      waiting_.pop_front();
    }
    return false;
  }

  const Work& work_;
  const DispatchSetting& setting_;
  std::size_t all_threads_;
  Clock::time_point start_ = Clock::now();
  std::uint64_t delivered_ = work_.first;
  std::deque<std::string> waiting_;  ///< For each mission handed out since: packed, or still empty.
  std::size_t waiting_bytes_ = 0;
  std::vector<std::uint64_t> held_;  ///< By rank, the missions that it has yet to report.
  bool interrupted_ = false;
  Crew crew_;
};

}  // namespace

bool dispatch_missions(const Work& work, const DispatchSetting& setting) {
  return Dispatcher(work, setting).run();
}

}  // namespace sonde::mpi
