#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>

#include "sonde/core/error.h"

namespace sonde {

/// How long one decision may take. With both, whichever runs out first.
struct Effort {
  std::uint64_t rollouts = std::numeric_limits<std::uint64_t>::max();
  std::optional<double> seconds;  ///< By the wall clock, so results do not repeat.
};

/// While this lives, every Budget made on its thread runs out by then, whatever its Effort.
class Hurry {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Hurry(Clock::time_point end);
  Hurry(const Hurry&) = delete;
  Hurry& operator=(const Hurry&) = delete;
  ~Hurry();

  /// Of this thread.
  [[nodiscard]] static std::optional<Clock::time_point> end();

 private:
  std::optional<Clock::time_point> outer_;
};

/// What is left of an Effort. The clock starts at construction.
class Budget {
 public:
  Budget(const Effort& effort, const std::atomic<bool>* interrupt);

  /// Whether one more rollout may run. The first always may. Throws Interrupted.
  [[nodiscard]] bool spend() {
    if (interrupt_ != nullptr && interrupt_->load(std::memory_order_relaxed)) {
      throw Interrupted();
    }
    const bool first = spent_++ == 0;
    return first || (spent_ <= effort_.rollouts && !overdue());
  }

  [[nodiscard]] bool overdue() const {
    if (effort_.seconds) {
      return std::chrono::duration<double>(Clock::now() - started_).count() >= *effort_.seconds;
    }
    return hurried_end_ && Clock::now() >= *hurried_end_;
  }

  /// Whether the clock can end it.
  [[nodiscard]] bool timed() const { return effort_.seconds || hurried_end_; }

  /// A budget with the same start, and this share of the effort.
  [[nodiscard]] Budget part(double share) const {
    Budget part = *this;
    if (effort_.seconds) {
      *part.effort_.seconds *= share;
    }
    part.effort_.rollouts =
        static_cast<std::uint64_t>(std::min(static_cast<double>(effort_.rollouts) * share, 1e18));
    return part;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Effort effort_;
  const std::atomic<bool>* interrupt_;
  Clock::time_point started_ = Clock::now();
  std::optional<Clock::time_point> hurried_end_ = Hurry::end();
  std::uint64_t spent_ = 0;
};

}  // namespace sonde
