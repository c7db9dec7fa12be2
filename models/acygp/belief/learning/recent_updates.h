#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "sonde/models/acygp/belief/learning/population.h"

namespace sonde {

/// A mission's readings are taken in for its planner, and again for its scores and its replay. So
/// each thread's latest line of updates is kept, as far as its populations are small. That changes
/// no result. Threads may share it.
class RecentUpdates {
 public:
  /// As Population::after(), but `before` itself if the visit says nothing new. `visits` counts
  /// those that led to `before`.
  [[nodiscard]] std::shared_ptr<const Population> after(
      const std::shared_ptr<const Population>& before, std::size_t visits,
      std::span<const Reading> visit);

 private:
  struct Update {
    std::weak_ptr<const Population> before;
    std::vector<Reading> visit;
    std::shared_ptr<const Population> after;
  };

  /// By the number of visits. Those that are too late or too large share the last.
  using Line = std::array<Update, 33>;

  [[nodiscard]] Line& own_line();

  std::mutex lock_;
  std::map<std::thread::id, Line> lines_;
};

}  // namespace sonde
