#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "sonde/sim/mission/problem.h"
#include "sonde/sim/query/evaluator.h"
#include "sonde/sim/risk/safest_finish.h"

namespace sonde {

/// What is known at some point of a real or an imagined mission.
struct Viewpoint {
  Evaluator& evaluator;  ///< Of the mission's query, over all outcomes.
  const Outlook& outlook;
  std::span<const Probe> unseen;  ///< Read on the way here, with values not looked at.
  std::span<const Probe> lost;    ///< These will show nothing.
  bool strict = false;            ///< Whether a sample of outcomes may not stand for all of them.

  /// The expected score, once `more` are read too.
  [[nodiscard]] double score(std::span<const Probe> more, Arena& scratch) const;

  /// `unseen`, and those of `more` that can add to them.
  [[nodiscard]] std::span<const Probe> planned(std::span<const Probe> more, Arena& arena) const;
};

/// Whether a problem's `[risk]` has any move to forbid.
[[nodiscard]] inline bool is_bounded(const Problem& problem) {
  return problem.risk && problem.scenario->vehicle->dearest().risk > 0;
}

/// The rule that admits a move. The ledger applies it to the mission, and planners to their plans.
///
/// A mission's *credit* is the reward that backs its risk whatever it does next: under `shared`,
/// the starting score plus each move's expected gain, and otherwise 0. Each thread needs its own.
class RiskGate {
 public:
  /// The problem is_bounded().
  explicit RiskGate(const Problem& problem);

  /// Whether the bound allows moves whose risks sum to `risk` (thesis equation 4.22).
  [[nodiscard]] bool allows(double risk, double reward) const;

  [[nodiscard]] bool heeds_reward() const { return !policy_->bound.constant(); }
  [[nodiscard]] bool earns_credit() const {
    return heeds_reward() && policy_->rule == RiskPolicy::Rule::shared;
  }

  /// Whether every route from here is admissible.
  [[nodiscard]] bool allows_all(const VehicleState& state, double credit) const {
    return allows(state.risk + state.moves_left * most_risk_, credit);
  }

  /// The reward that would back the mission's risk if it made this move. Under `shared` it is the
  /// credit after the move; under `basic`, the lowest score that the safest finish can end with.
  [[nodiscard]] double backing(const VehicleState& state, double credit, const Move& move,
                               const Viewpoint& view, Arena& scratch);

  /// The moves that fit the bound together with the safest finish after them, in the vehicle's
  /// order. `backing_of(move)` is asked only where the credit alone is too little.
  template <class Backing>
  [[nodiscard]] std::span<const Move> admit(const VehicleState& state, double credit,
                                            Backing backing_of, Arena& arena) {
    const std::span<const Move> moves = vehicle_->moves(state, arena);
    if (allows_all(state, credit)) {
      return moves;
    }
    const std::span<Move> kept = arena.take<Move>(moves.size());
    const auto fits = [&](const Move& move) {
      const double risk = least_risk(state.after(move), arena);
      return allows(risk, credit) ||
             (heeds_reward() && allows(risk, policy_->bound.rewards.back()) &&
              allows(risk, backing_of(move)));
    };
    return {kept.begin(), std::ranges::copy_if(moves, kept.begin(), fits).out};
  }

  /// The same for a plan, which takes its own estimates as they are.
  [[nodiscard]] std::span<const Move> admit_from(const Viewpoint& view, const VehicleState& state,
                                                 double credit, Arena& arena);

  /// A plan's credit once it has made the move.
  [[nodiscard]] double credit_after(const VehicleState& state, double credit, const Move& move,
                                    const Viewpoint& view, Arena& scratch);

  /// Equal for plans that, from one place and with the same readings, have the same routes open.
  [[nodiscard]] std::uint64_t hash(const VehicleState& state, double credit) const;

  /// The risk so far and that of the safest finish.
  [[nodiscard]] double least_risk(const VehicleState& state, Arena& scratch) {
    return state.risk + finish_.from(state, scratch).risk;
  }

  [[nodiscard]] const Move* safest_move(const VehicleState& state, Arena& arena) {
    return finish_.move_from(state, arena);
  }

 private:
  std::shared_ptr<const RiskPolicy> policy_;
  std::shared_ptr<const Vehicle> vehicle_;
  SafestFinish finish_;
  double most_risk_;  ///< Of one move.
  bool listed_;       ///< Whether the belief lists its worlds.
  std::optional<double> until_;
};

[[nodiscard]] inline std::optional<RiskGate> gate_of(const Problem& problem) {
  return is_bounded(problem) ? std::optional<RiskGate>(problem) : std::nullopt;
}

}  // namespace sonde
