#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/sim/mission/planner.h"
#include "sonde/sim/mission/problem.h"

namespace sonde {

struct Arrived {
  VehicleState state;
};

using Event = std::variant<Reading, Arrived>;

/// A planner's decision, once the mission has checked it.
struct Order {
  Move move;
  std::optional<double> expected;
};

/// What is known in one mission: a fold over its events. It holds no truth and no clock.
class Mission {
 public:
  /// `problem` must outlive this.
  explicit Mission(const Problem& problem);

  void apply(const Event& event);

  [[nodiscard]] const VehicleState& state() const { return state_; }
  [[nodiscard]] std::span<const Reading> readings() const { return readings_; }
  [[nodiscard]] bool can_move() const;

  /// The prior, given every reading so far. Throws ImpossibleReading.
  [[nodiscard]] const Belief& belief();

  /// Nothing if the planner stops. Throws if it names a move that the vehicle cannot make.
  /// The move's probes last until the next call.
  [[nodiscard]] std::optional<Order> decide(Planner& planner, Key key,
                                            const std::atomic<bool>* interrupt = nullptr);

 private:
  const Problem& problem_;
  VehicleState state_;
  std::vector<Reading> readings_;
  std::shared_ptr<const Belief> belief_;
  std::size_t believed_ = 0;  ///< How many of the readings `belief_` has.
  std::vector<Probe> ordered_;
  mutable Arena scratch_;
};

}  // namespace sonde
