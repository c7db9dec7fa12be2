#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// Sets what one mission knows against its true world, move by move: recall, accuracy, regret.
/// No planner sees it or is charged for its time.
class Gauge {
 public:
  virtual ~Gauge() = default;

  /// `readings` start with those of the last call, and `belief` has them all. Writes a value for
  /// each of its names, which is NaN where it has no meaning.
  virtual void measure(const Belief& belief, std::span<const Reading> readings,
                       std::span<double> values) = 0;
};

/// Each name is a column of `moves`, and its last value one of `trials`.
struct Gauges {
  std::vector<std::string> names;
  /// The truth outlives the gauge, which draws only from the key. Threads call it at once.
  std::function<std::unique_ptr<Gauge>(const Bank& truth, Key)> make;
  std::vector<std::string> shares;  ///< Those of `names` whose values are from 0 to 1.
};

}  // namespace sonde
