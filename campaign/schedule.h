#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "sonde/sim/mission/trial.h"

namespace sonde {

/// Missions `first` up to but not including `end`, and what to do with them.
struct Work {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  /// Runs on many threads at once. It may throw Interrupted once `stop` is set.
  std::function<Trial(std::uint64_t mission, const std::atomic<bool>& stop)> play;

  /// Gets the missions one at a time, in order and with no gaps.
  std::function<void(std::uint64_t mission, const Trial&)> deliver;

  /// Called many times a second however long missions take, and never during `deliver`.
  std::function<void()> tick;

  /// What to deliver for a mission that has crashed, and so will never be played to its end.
  /// It may be left out, and is called only where `tick` could be.
  std::function<std::optional<Trial>(std::uint64_t mission)> stand_in;
};

/// Returns when all is delivered, or soon after `interrupt` is set. With `threads` 0 it uses every
/// core. The first exception from any of the callbacks stops the others and is rethrown.
void run_in_order(const Work& work, std::size_t threads, const std::atomic<bool>* interrupt);

}  // namespace sonde
