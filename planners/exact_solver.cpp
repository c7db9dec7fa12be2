#include "sonde/planners/exact_solver.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/core/error.h"
#include "sonde/planners/survival.h"
#include "sonde/sim/risk/ledger.h"

namespace sonde {
namespace {

/// Counts the states of a problem, taking every outcome of every set of readings for possible.
class StateCounter {
 public:
  StateCounter(const Problem& problem, double limit)
      : problem_(problem),
        goal_(problem),
        draft_(problem),
        worlds_(static_cast<double>(problem.prior->enumeration()->cell.count())),
        limit_(limit),
        by_order_(draft_.bounded() && RiskGate(problem).earns_credit()) {}

  double count() {
    fits();
    return count_;
  }

 private:
  bool fits() {
    const std::uint64_t key =
        goal_.hash(draft_.state()) + draft_.probes_hash() + draft_.risk_hash();
    if (!by_order_ && std::exchange(met_[key], true)) {
      return true;
    }
    count_ += outcomes();
    const Arena::Scope scope(arena_);
    const std::size_t made = draft_.route().size();
    const auto fits_after = [&](const Move& move) {
      draft_.rewind(made);
      draft_.extend(move);
      return fits();
    };
    return count_ <= limit_ &&
           std::ranges::all_of(problem_.scenario->vehicle->moves(draft_.state(), arena_),
                               fits_after);
  }

  [[nodiscard]] double outcomes() const {
    double exact = 1;
    double noisy = 1;
    const std::span<const Probe> probes = draft_.probes();
    for (auto probe = probes.begin(); probe != probes.end(); ++probe) {
      const bool binary = problem_.prior->domain()->type(probe->attribute) == ValueType::binary;
      if (probe->noise.exact()) {
        exact *= binary ? 2 : worlds_;
      } else if (binary) {
        // Of repeats, only the number of ones matters.
        const auto repeats = static_cast<double>(std::count(probes.begin(), probe, *probe));
        noisy *= by_order_ ? 2 : (repeats + 2) / (repeats + 1);
      } else {
        return std::numeric_limits<double>::infinity();
      }
    }
    return std::min(exact, worlds_) * noisy;
  }

  const Problem& problem_;
  Goal goal_;
  RouteDraft draft_;
  double worlds_;
  double limit_;
  bool by_order_;  ///< Credit depends on the order of the readings.
  double count_ = 0;
  HashMap<bool> met_;
  Arena arena_;
};

}  // namespace

double count_states(const Problem& problem, double limit) {
  return StateCounter(problem, limit).count();
}

ExactSolver::ExactSolver(Problem problem)
    : problem_(std::move(problem)),
      goal_(problem_),
      gate_(gate_of(problem_)),
      unread_(problem_),
      evaluator_(*problem_.prior, over_all_outcomes(problem_.query), {},
                 {.worlds = Sampling::all, .outcomes = Ledger::listed_outcomes}, {}) {}

std::vector<ExactSolver::Worth> ExactSolver::move_worths(const Situation& situation,
                                                         Policy& policy) {
  const Arena::Scope scope(arena_);
  const Outlook& outlook = enter(situation, policy);
  std::vector<Worth> worths;
  for (const Move& move : situation.vehicle.moves(situation.state, arena_)) {
    worths.push_back(make(move, situation.state, situation.credit, outlook));
  }
  return worths;
}

ExactSolver::Worth ExactSolver::stop_worth(const Situation& situation, Policy& policy) {
  const Arena::Scope scope(arena_);
  return stop(situation.state, enter(situation, policy));
}

const Outlook& ExactSolver::enter(const Situation& situation, Policy& policy) {
  policy_ = &policy;
  interrupt_ = situation.interrupt;
  lost_.clear();
  lost_hash_ = 0;
  const Outlook* outlook = &Outlook::now;
  for (const auto& [probe, shown] : situation.readings) {
    if (!shown) {
      lost_hash_ += hash(lost_.emplace_back(probe));
    } else if (unread_.useful(probe)) {
      const std::span<const Branch> branches = evaluator_.branches(*outlook, probe, arena_);
      outlook = &std::ranges::min_element(branches, {}, [value = *shown](const Branch& branch) {
                   return std::abs(branch.shown() - value);
                 })->outlook;
    }
  }
  return *outlook;
}

ExactSolver::Worth ExactSolver::stop(const VehicleState& state, const Outlook& outlook) {
  const double reward = goal_.reward(state, evaluator_.score(outlook));
  return policy_->floor && reward <= *policy_->floor ? Worth{} : Worth{reward, 1};
}

ExactSolver::Worth ExactSolver::best(const VehicleState& state, double credit,
                                     const Outlook& outlook) {
  const Arena::Scope scope(arena_);
  const std::span<const Move> moves = gate_
                                          ? gate_->admit_from(view(outlook), state, credit, arena_)
                                          : problem_.scenario->vehicle->moves(state, arena_);
  if (moves.empty() || (goal_.threshold() && goal_.met(evaluator_.score(outlook)))) {
    return stop(state, outlook);
  }
  // The ledger's credit differs from this search's by rounding.
  const std::uint64_t key = goal_.hash(state) + outlook.hash + lost_hash_ +
                            (gate_ ? gate_->hash(state, static_cast<float>(credit)) : 0);
  if (const Worth* known = policy_->known.find(key)) {
    return *known;
  }
  if (interrupt_ != nullptr && *interrupt_) {
    throw Interrupted();
  }
  std::optional<Worth> most;
  for (const Move& move : moves) {
    const Worth worth = make(move, state, credit, outlook);
    if (!most || policy_->gain(worth) > policy_->gain(*most)) {
      most = worth;
    }
    if (!goal_.threshold() && most->reward >= evaluator_.ceiling()) {
      break;
    }
  }
  return policy_->known[key] = *most;
}

Viewpoint ExactSolver::view(const Outlook& outlook) {
  return {.evaluator = evaluator_, .outlook = outlook, .lost = lost_, .strict = true};
}

ExactSolver::Worth ExactSolver::make(const Move& move, const VehicleState& state, double credit,
                                     const Outlook& outlook) {
  credit = gate_ ? gate_->credit_after(state, credit, move, view(outlook), arena_) : 0;
  const Worth arrived = after(state.after(move), credit, outlook, move.probes);
  if (move.risk == 0) {
    return arrived;
  }
  const Worth lost = stop(state, outlook);
  Survival survival;
  survival.risk(move, [&] { return lost.reward; });
  return {survival.mean(arrived.reward), std::lerp(arrived.share, lost.share, move.risk)};
}

ExactSolver::Worth ExactSolver::after(const VehicleState& state, double credit,
                                      const Outlook& outlook, std::span<const Probe> probes) {
  if (probes.empty()) {
    return best(state, credit, outlook);
  }
  if (!unread_.useful(probes.front()) || std::ranges::count(lost_, probes.front()) > 0) {
    return after(state, credit, outlook, probes.subspan(1));
  }
  Worth sum;
  for (const Branch& branch : evaluator_.branches(outlook, probes.front(), arena_)) {
    const Worth worth = after(state, credit, branch.outlook, probes.subspan(1));
    sum.reward += branch.chance * worth.reward;
    sum.share += branch.chance * worth.share;
  }
  return sum;
}

}  // namespace sonde
