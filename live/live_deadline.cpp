// What a LiveMission can say when a deadline leaves no time for its planner.

#include <algorithm>

#include "sonde/live/live_mission.h"
#include "sonde/live/timed_planner.h"
#include "sonde/sim/risk/ledger.h"

namespace sonde {

std::function<Verdict()> LiveMission::verdict_job() const {
  return [now = mission_]() mutable {
    try {
      return now.verdict();
    } catch (const ImpossibleReading& error) {
      throw InputError(error.what());
    }
  };
}

// The ledger has not booked the last move, which can only add to its credit.
std::optional<Advice> LiveMission::blind_advice(std::optional<std::size_t> vehicle) const {
  Mission booked = mission_;
  Arena arena;
  for (const std::size_t turn : turns(vehicle)) {
    const Unit& unit = fleet_[turn];
    const Problem& problem = setup_->operation().phases[booked.phase()].vehicles[turn];
    std::span<const Move> moves = problem.scenario->vehicle->moves(unit.state, arena);
    if (const Ledger* ledger = booked.ledger(turn)) {
      moves = std::ranges::any_of(fleet_, &Unit::strayed)
                  ? std::span<const Move>()
                  : RiskGate(problem).admit(
                        unit.state, ledger->credit(), [](const Move&) { return 0.0; }, arena);
    }
    if (!unit.underway && !unit.lost && !moves.empty() && !make_planner()->flown_as_given()) {
      Advice advice = bare_advice(booked, turn);
      put_order({.move = safest_of(moves, booked.readings())}, advice);
      advice.decided_by = "safest";
      return advice;
    }
  }
  return std::nullopt;
}

}  // namespace sonde
