#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "sonde/campaign/crash_log.h"
#include "sonde/campaign/mpi/world.h"
#include "sonde/campaign/schedule.h"

namespace sonde::mpi {

struct DispatchSetting {
  World& world;
  std::span<const std::size_t> threads;  ///< By rank.
  std::uint64_t missions_per_trial;
  const std::atomic<bool>* interrupt;
  Crashes& crashes;  ///< Gains those that ranks report.
};

/// Rank 0's loop: hands missions to prepared ranks, this one too, as they come free, and delivers
/// the results in order. Returns whether all were delivered.
[[nodiscard]] bool dispatch_missions(const Work& work, const DispatchSetting& setting);

}  // namespace sonde::mpi
