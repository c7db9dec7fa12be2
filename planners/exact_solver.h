#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"
#include "sonde/sim/query/evaluator.h"

namespace sonde {

/// The best policy for a problem whose prior lists its worlds, by dynamic programming over the
/// vehicle's state and the readings seen. One thread uses it at a time.
class ExactSolver {
 public:
  explicit ExactSolver(Problem problem);

  /// Whether solving takes at most `limit` states. It stops counting there, so it is quick.
  [[nodiscard]] bool fits(double limit) const;

  /// The optimal expected score after each of the situation's moves, in the vehicle's order.
  [[nodiscard]] std::vector<double> move_values(const Situation& situation);

 private:
  double value(const VehicleState& state, Outlook outlook);
  double value_after(const VehicleState& state, Outlook outlook, std::span<const Probe> probes);

  Problem problem_;
  std::vector<Word> known_;  ///< A bit a site.
  std::unique_ptr<Evaluator> evaluator_;
  HashMap<double> values_;
  Arena arena_;
  const std::atomic<bool>* interrupt_ = nullptr;
};

}  // namespace sonde
