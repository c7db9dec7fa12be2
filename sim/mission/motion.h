#pragma once

#include <functional>
#include <memory>
#include <span>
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

  /// Bad luck may aim at the hazards of a likely route: its places after the start, which must not
  /// depend on this motion's key. Called before the first move, if at all.
  virtual void expect(std::span<const Place> /*route*/) {}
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
