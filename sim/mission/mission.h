#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/mission/operation.h"
#include "sonde/sim/mission/planner.h"
#include "sonde/sim/query/scorer.h"
#include "sonde/sim/world/running_belief.h"

namespace sonde {

class Ledger;

/// A vehicle has set off. Each of the probes is later Heard or Missed.
struct Departed {
  std::size_t vehicle = 0;
  std::span<const Probe> probes;
};

struct Heard {
  std::size_t vehicle = 0;
  Reading reading;
};

/// A reading will not come after all, though another try may succeed.
struct Missed {
  std::size_t vehicle = 0;
  Probe probe;
};

struct Arrived {
  std::size_t vehicle = 0;
  VehicleState state;
};

/// The operation's next phase begins.
struct QueryChanged {};

using Event = std::variant<Departed, Heard, Missed, Arrived, QueryChanged>;

/// A planner's decision, once the mission has checked it.
struct Order {
  Move move;
  std::vector<Place> route;  ///< The planner's, if the move is its first.
  std::optional<double> expected;
  double other_cpu_seconds = 0;
};

/// What is known in one mission: a fold over its events. It holds no truth and no clock.
/// A copy goes its own way, but on the same thread.
class Mission {
 public:
  /// There is a scorer for each phase. They and `operation` must outlive this. Scoring draws from
  /// `key`.
  Mission(const Operation& operation, const std::deque<Scorer>& scorers, Key key);

  /// Readings that are not late come before their move's arrival. Throws ImpossibleReading.
  void apply(const Event& event);

  /// Applies the event, unless the belief rules it out and throws ImpossibleReading.
  void apply_if_possible(const Heard& event);

  /// Scoring takes over the planners' belief, which saves working it out twice.
  void score_as_planned();

  [[nodiscard]] std::size_t phase() const { return phase_; }
  [[nodiscard]] const VehicleState& state(std::size_t vehicle) const {
    return fleet_[vehicle].state;
  }
  [[nodiscard]] std::span<const Reading> readings() const { return readings_; }
  [[nodiscard]] bool can_move(std::size_t vehicle) const;
  [[nodiscard]] std::uint32_t departures() const { return departures_; }

  /// Of a vehicle's moves so far, and neither heard nor missed.
  [[nodiscard]] std::span<const Probe> due(std::size_t vehicle) const {
    return fleet_[vehicle].due;
  }

  /// With every arrival booked. Null if no bound forbids any move.
  [[nodiscard]] Ledger* ledger(std::size_t vehicle);

  /// The prior, given every reading so far. Throws ImpossibleReading.
  [[nodiscard]] const Belief& belief() { return planned_.given(readings_); }

  /// The score and the best answer now, for the last query. Throws ImpossibleReading.
  [[nodiscard]] Verdict verdict();

  /// The score for the present query, if planners are told it: under `until` or `best_share`.
  [[nodiscard]] std::optional<double> told_score();

  /// Moves on to any query that is due, once the fleet has ended so many moves.
  void review_query(std::size_t moves, double now_s);

  /// Whether the last query is being asked, and has reached its `until`.
  [[nodiscard]] bool settled();

  /// What a vehicle's planner is told now. It lasts until the next event or call.
  [[nodiscard]] Situation situation(std::size_t vehicle,
                                    const std::atomic<bool>* interrupt = nullptr);

  /// Nothing if the vehicle stops. Throws if the planner names a move that it cannot make, or that
  /// the risk bound does not admit. The move's probes last until the vehicle's next order.
  [[nodiscard]] std::optional<Order> decide(std::size_t vehicle, Planner& planner, Key key,
                                            const std::atomic<bool>* interrupt = nullptr);

  /// The next move of a vehicle whose work is done, if it has a base and is not yet there.
  [[nodiscard]] std::optional<Order> send_home(std::size_t vehicle, const Planner& planner);

 private:
  struct Member {
    VehicleState state;
    std::vector<Probe> due;
    std::shared_ptr<Ledger> ledger;  ///< Copies of the mission share it until it changes.
    bool booked = true;
    std::vector<Probe> ordered;
    // Under Sharing::nothing.
    std::vector<Reading> readings;
    std::optional<RunningBelief> belief;
  };

  void take(const Departed& event);
  void take(const Heard& event);
  void take(const Missed& event);
  void take(const Arrived& event);
  void take(const QueryChanged& event);

  [[nodiscard]] const Problem& problem(std::size_t vehicle = 0) const {
    return operation_.phases[phase_].vehicles[vehicle];
  }
  [[nodiscard]] std::span<const Reading> known_to(const Member& member) const {
    return member.belief ? member.readings : readings_;
  }
  [[nodiscard]] const Belief& belief_of(Member& member);
  [[nodiscard]] bool threshold_met();

  /// Books the last arrival, if that is still to do. A mission's last needs no booking.
  void update_ledger(Member& member);

  /// Null if no bound binds this planner.
  [[nodiscard]] Ledger* ledger_for(std::size_t vehicle, const Planner& planner);
  [[nodiscard]] Order order(std::size_t vehicle, Place to, const Ledger* ledger);
  void aim(std::size_t vehicle, std::span<const double> weights);

  const Operation& operation_;
  const std::deque<Scorer>& scorers_;
  Key key_;
  std::size_t phase_ = 0;
  std::uint32_t departures_ = 0;
  std::vector<Member> fleet_;
  std::vector<Reading> readings_;
  // A belief may keep what it works out, so scoring has its own and does none of a planner's work.
  RunningBelief planned_;
  RunningBelief scored_;
  std::optional<double> told_score_;
  std::vector<Probe> awaited_;
  std::vector<std::shared_ptr<std::vector<Term>>> sums_;  ///< Of aimed probes.
  std::shared_ptr<Arena> scratch_ = std::make_shared<Arena>();
};

}  // namespace sonde
