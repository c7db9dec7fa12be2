// The parts of LiveMission's advice that need no planner, for a batch or a deadline.

#include "sonde/live/live_mission.h"
#include "sonde/live/timed_planner.h"
#include "sonde/sim/risk/ledger.h"

namespace sonde {

Advice LiveMission::standing(std::size_t vehicle) const {
  check_vehicle(vehicle);
  Mission now = present();
  Advice advice = bare_advice(now, vehicle);
  advice.risk = account(now, vehicle);
  if (const Unit& unit = fleet_[vehicle]; unit.underway || unit.lost) {
    advice.reason = unit.lost ? Reason::lost : Reason::underway;
  } else if (advice.risk.allowed && (advice.risk.passed || !advice.risk.known)) {
    advice.reason = Reason::risk;
  }
  add_warnings(advice);
  return advice;
}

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
      moves = unit.strayed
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
