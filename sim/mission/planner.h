#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/mission/vehicle.h"
#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// What a planner knows when it must choose.
struct Situation {
  const Belief& belief;
  const Query& query;
  const Vehicle& vehicle;  ///< From `state`, it has only the moves that the risk bound admits.
  VehicleState state;
  std::span<const Reading> readings;  ///< Taken in this mission, in order; `belief` has them.
  std::optional<double> score;        ///< So far, if the query has an `until` or a `best_share`.
  double credit = 0;  ///< The reward that backs the mission's risk so far; see RiskGate.
  /// Readings that will come whatever this vehicle does: late ones, and those of other vehicles.
  std::span<const Probe> awaited;
  std::size_t role = 0;  ///< Which of an Operation's problems this is, by phase and then vehicle.
  const std::atomic<bool>* interrupt = nullptr;  ///< Once set, a long search throws Interrupted.

  /// What an evaluator made now leaves out of its scores, as far as the query needs it.
  [[nodiscard]] double information_so_far() const {
    return query.objective.kind == Objective::Kind::information ? score.value_or(0) : 0;
  }
};

struct Decision {
  std::vector<Place> route;        ///< Only its first move is made. Empty: end the mission.
  std::optional<double> expected;  ///< The planner's own forecast of Goal::reward().
  double other_cpu_seconds = 0;    ///< Spent on threads other than the caller's.
  /// A weight for each of Scenario::aimable_sites, with a length of at most 1. The move's sensors
  /// then read that sum. Empty: they read their own sites.
  std::vector<double> aim;
};

/// Chooses where to measure next. It never sees the truth, and never grades itself.
/// Each plain mission has a planner of its own, which needs no locks and may remember its last
/// plan. In any other, each decision has.
class Planner {
 public:
  virtual ~Planner() = default;

  /// Called only when a move is possible. Draws only from `key`, so any trial can be replayed.
  [[nodiscard]] virtual Decision decide(const Situation& situation, Key key) = 0;

  /// True only for an operator's own fixed route, which the risk bound judges but does not alter.
  [[nodiscard]] virtual bool flown_as_given() const { return false; }
};

/// Makes the planner of one mission. Threads call it at once.
using PlannerFactory = std::function<std::unique_ptr<Planner>()>;

}  // namespace sonde
