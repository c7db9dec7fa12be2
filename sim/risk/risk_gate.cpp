#include "sonde/sim/risk/risk_gate.h"

#include <bit>
#include <vector>

#include "sonde/sim/query/joined_probes.h"

namespace sonde {

double Viewpoint::score(std::span<const Probe> more, Arena& scratch) const {
  const Arena::Scope scope(scratch);
  return evaluator.score(outlook, planned(more, scratch));
}

std::span<const Probe> Viewpoint::planned(std::span<const Probe> more, Arena& arena) const {
  return joined_probes(outlook, unseen, more, lost, arena);
}

RiskGate::RiskGate(const Problem& problem)
    : policy_(std::make_shared<const RiskPolicy>(*problem.risk)),
      vehicle_(problem.scenario->vehicle),
      finish_(policy_->finish ? *policy_->finish : SafestFinish(vehicle_, problem.scenario->start)),
      most_risk_(vehicle_->dearest().risk),
      listed_(problem.prior->enumeration() != nullptr),
      until_(problem.query.objective.until) {}

bool RiskGate::allows(double risk, double reward) const {
  // The margin keeps a sum that lands on the bound from depending on the order of its terms.
  return risk < 1 && risk <= (1 + 1e-12) * (1 - risk) * policy_->relax * policy_->share *
                                 policy_->bound(reward);
}

double RiskGate::backing(const VehicleState& state, double credit, const Move& move,
                         const Viewpoint& view, Arena& scratch) {
  if (policy_->rule == RiskPolicy::Rule::shared) {
    return credit + view.score(move.probes, scratch) - view.score({}, scratch);
  }
  const Arena::Scope scope(scratch);
  VehicleState at = state.after(move);
  if (vehicle_->moves(at, scratch).empty()) {
    // No choice follows this reading, so its mean may stand for it (thesis equation 4.23).
    return view.score(move.probes, scratch);
  }
  if (!listed_) {
    return 0;
  }
  std::vector<Probe> probes(move.probes.begin(), move.probes.end());
  while (const Move* next = safest_move(at, scratch)) {
    probes.insert(probes.end(), next->probes.begin(), next->probes.end());
    at = at.after(*next);
  }
  const std::span<const Probe> planned = view.planned(probes, scratch);
  if (view.strict && !view.evaluator.lists_outcomes(planned)) {
    return 0;
  }
  const std::span<const Outcome> outcomes = view.evaluator.outcomes(view.outlook, planned, scratch);
  const double lowest =
      outcomes.empty() ? 0 : std::ranges::min(outcomes, {}, &Outcome::score).score;
  return std::min(lowest, until_.value_or(lowest));
}

std::span<const Move> RiskGate::admit_from(const Viewpoint& view, const VehicleState& state,
                                           double credit, Arena& arena) {
  const auto backing_of = [&](const Move& move) {
    return backing(state, credit, move, view, arena);
  };
  return admit(state, credit, backing_of, arena);
}

double RiskGate::credit_after(const VehicleState& state, double credit, const Move& move,
                              const Viewpoint& view, Arena& scratch) {
  return earns_credit() && !allows_all(state, credit)
             ? std::max(credit, backing(state, credit, move, view, scratch))
             : credit;
}

std::uint64_t RiskGate::hash(const VehicleState& state, double credit) const {
  return allows_all(state, credit) ? 0
                                   : scramble(scramble(std::bit_cast<std::uint64_t>(state.risk)) +
                                              std::bit_cast<std::uint64_t>(credit));
}

}  // namespace sonde
