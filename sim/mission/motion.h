#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// What really came of a move.
struct Flight {
  bool failed = false;
  /// For each of the move's probes, the sum that its sensor really met. Empty: its own site.
  std::vector<std::vector<Term>> sensed;
  /// The sensors' own, if the probes' noise also stands for error in position. Empty: the probes'.
  std::vector<Noise> noises;
};

/// Where a vehicle really goes in one mission. Only the simulator sees it.
class Motion {
 public:
  virtual ~Motion() = default;

  /// Called for a mission's moves in order, and not again after a failure.
  [[nodiscard]] virtual Flight fly(const VehicleState& from, const Move& move) = 0;

  /// The density of all that it has drawn, over the density that it was drawn with.
  [[nodiscard]] virtual double weight() const { return 1; }
};

enum class Luck {
  fair,
  bad,  ///< Failures are made common, and Motion::weight() makes up for it.
};

/// Makes the motion of one mission, which draws only from the key. Threads call it at once.
using MotionFactory = std::function<std::unique_ptr<Motion>(Key, Luck)>;

/// Each move fails with a chance that is its `risk`, whatever came before.
[[nodiscard]] std::unique_ptr<Motion> motion_by_chance(Key key, Luck luck);

}  // namespace sonde
