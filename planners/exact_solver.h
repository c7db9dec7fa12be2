#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/planners/route_draft.h"
#include "sonde/sim/mission/goal.h"
#include "sonde/sim/query/evaluator.h"

namespace sonde {

/// The best policy for a problem whose prior lists its worlds, by dynamic programming over the
/// vehicle's state and the readings seen. Under a risk bound, it is the best that the ledger
/// admits. One thread uses it at a time.
class ExactSolver {
 public:
  /// What a policy earns from the outcomes that count.
  struct Worth {
    double reward = 0;  ///< Goal::reward(), times the chance of each such outcome.
    double share = 0;   ///< Their chance.
  };

  /// Counts only the outcomes whose reward is above `floor`, and maximises their excess over it.
  struct Policy {
    std::optional<double> floor;  ///< Left out, all count.
    HashMap<Worth> known;

    [[nodiscard]] double gain(const Worth& worth) const {
      return worth.reward - floor.value_or(0) * worth.share;
    }
  };

  explicit ExactSolver(Problem problem);

  /// The worth of each of the situation's moves, in the vehicle's order, if the policy follows it.
  [[nodiscard]] std::vector<Worth> move_worths(const Situation& situation, Policy& policy);

  /// The worth of ending the mission in this situation.
  [[nodiscard]] Worth stop_worth(const Situation& situation, Policy& policy);

 private:
  const Outlook& enter(const Situation& situation, Policy& policy);
  Worth stop(const VehicleState& state, const Outlook& outlook);
  Worth best(const VehicleState& state, double credit, const Outlook& outlook);
  Worth make(const Move& move, const VehicleState& state, double credit, const Outlook& outlook);
  Worth after(const VehicleState& state, double credit, const Outlook& outlook,
              std::span<const Probe> probes);
  [[nodiscard]] Viewpoint view(const Outlook& outlook);

  Problem problem_;
  Goal goal_;
  std::optional<RiskGate> gate_;
  RouteDraft unread_;
  Evaluator evaluator_;
  Arena arena_;

  // enter() sets these, for one situation.
  Policy* policy_ = nullptr;
  std::vector<Probe> lost_;
  std::uint64_t lost_hash_ = 0;
  const std::atomic<bool>* interrupt_ = nullptr;
};

/// The most states that solving can take. It stops counting once past `limit`, so it is quick.
[[nodiscard]] double count_states(const Problem& problem, double limit);

}  // namespace sonde
