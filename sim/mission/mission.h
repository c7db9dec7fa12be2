#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"
#include "sonde/sim/query/scorer.h"
#include "sonde/sim/world/running_belief.h"

namespace sonde {

class Ledger;

struct Arrived {
  VehicleState state;
};

using Event = std::variant<Reading, Arrived>;

/// A planner's decision, once the mission has checked it.
struct Order {
  Move move;
  std::optional<double> expected;
  double other_cpu_seconds = 0;
};

/// What is known in one mission: a fold over its events. It holds no truth and no clock.
class Mission {
 public:
  /// `problem` and `scorer` must outlive this. Scoring draws from `key`.
  Mission(const Problem& problem, const Scorer& scorer, Key key);
  ~Mission();

  /// A move's readings come before its arrival. Throws as belief() does.
  void apply(const Event& event);

  [[nodiscard]] const VehicleState& state() const { return state_; }
  [[nodiscard]] std::span<const Reading> readings() const { return readings_; }
  [[nodiscard]] bool can_move() const;

  /// The prior, given every reading so far. Throws ImpossibleReading.
  [[nodiscard]] const Belief& belief() { return planned_.given(readings_); }

  /// The score and the best answer now. Throws as belief() does.
  [[nodiscard]] Verdict verdict();

  /// The verdict's score, if planners are told it: under `until` or `best_share`.
  [[nodiscard]] std::optional<double> told_score();

  /// Under `until`, what the mission costs if it ends now with this score.
  [[nodiscard]] std::optional<double> cost(double score) const;

  /// Whether the score has reached the query's `until`.
  [[nodiscard]] bool threshold_met();

  /// What a planner is told now. It lasts until the next event. Throws as belief() does.
  [[nodiscard]] Situation situation(const std::atomic<bool>* interrupt = nullptr);

  /// Nothing if the planner stops. Throws if it names a move that the vehicle cannot make, or that
  /// the risk bound does not admit. The move's probes last until the next call.
  [[nodiscard]] std::optional<Order> decide(Planner& planner, Key key,
                                            const std::atomic<bool>* interrupt = nullptr);

 private:
  /// Books the last arrival, if that is still to do. A mission's last needs no booking.
  void update_ledger();

  const Problem& problem_;
  const Scorer& scorer_;
  Key key_;
  VehicleState state_;
  std::vector<Reading> readings_;
  // A belief may keep what it works out, so scoring has its own and does none of a planner's work.
  RunningBelief planned_;
  RunningBelief scored_;
  std::unique_ptr<Ledger> ledger_;  ///< Null if no bound forbids any move.
  bool booked_ = true;
  std::optional<double> told_score_;
  std::vector<Probe> ordered_;
  mutable Arena scratch_;
};

}  // namespace sonde
