#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <utility>

#include "sonde/scenarios/common/obstacles.h"

namespace sonde {

/// The obstacles of a vehicle that needs so many metres more water than its depth, or fewer if
/// negative. It is kept, and called once for each of a few amounts, by one thread at a time.
using ObstaclesAt = std::function<Obstacles(double deeper)>;

/// Makes the obstacles at each depth once. Threads share it.
class Waters {
 public:
  explicit Waters(ObstaclesAt make) : make_(std::move(make)) {}

  [[nodiscard]] const Obstacles& at(double deeper) const {
    const std::scoped_lock lock(mutex_);
    const auto found = made_.find(deeper);
    return (found != made_.end() ? found : made_.emplace(deeper, make_(deeper)).first)->second;
  }

 private:
  ObstaclesAt make_;
  mutable std::mutex mutex_;
  mutable std::map<double, Obstacles> made_;
};

}  // namespace sonde
