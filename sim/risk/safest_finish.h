#pragma once

#include <memory>

#include "sonde/core/hash_map.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// The safest way known to make every move that is left, or to reach a place that no move leaves.
/// The finish from a state goes on with the finish from the next, so once it fits, it always does.
/// Each thread needs its own copy, which is cheap.
class SafestFinish {
 public:
  struct Step {
    double risk = 0;  ///< Of the whole finish.
    Place next{};     ///< Where it goes first, if any move is left.
  };

  /// Finds the very safest finishes if few enough moves are within reach of `start`. Otherwise each
  /// takes the safest move at hand, again and again (thesis Algorithm 13).
  SafestFinish(std::shared_ptr<const Vehicle> vehicle, const VehicleState& start);

  [[nodiscard]] Step from(const VehicleState& state, Arena& scratch);

  /// Its first move, which lives in `arena`; null if there is none.
  [[nodiscard]] const Move* move_from(const VehicleState& state, Arena& arena);

 private:
  [[nodiscard]] const Step* find(const VehicleState& state) const;

  std::shared_ptr<const Vehicle> vehicle_;
  std::shared_ptr<const HashMap<Step>> best_;
  HashMap<Step> greedy_;
};

}  // namespace sonde
