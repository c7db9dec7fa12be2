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

/// What is left of an Effort. The clock starts at construction.
class Budget {
 public:
  Budget(const Effort& effort, const std::atomic<bool>* interrupt)
      : effort_(effort), interrupt_(interrupt) {}

  /// Whether one more rollout may run. The first always may. Throws Interrupted.
  [[nodiscard]] bool spend() {
    if (interrupt_ != nullptr && interrupt_->load(std::memory_order_relaxed)) {
      throw Interrupted();
    }
    const bool first = spent_++ == 0;
    return first || (spent_ <= effort_.rollouts && !overdue());
  }

  [[nodiscard]] bool overdue() const {
    return effort_.seconds &&
           std::chrono::duration<double>(Clock::now() - started_).count() >= *effort_.seconds;
  }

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
  std::uint64_t spent_ = 0;
};

}  // namespace sonde
