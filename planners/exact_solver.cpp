#include "sonde/planners/exact_solver.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/core/error.h"
#include "sonde/planners/draft.h"

namespace sonde {
namespace {

/// Counts the states of a problem, taking every outcome of every set of readings for possible.
class StateCounter {
 public:
  StateCounter(const Problem& problem, double limit)
      : vehicle_(*problem.scenario->vehicle),
        worlds_(static_cast<double>(problem.prior->enumeration()->cell.count())),
        left_(limit) {}

  bool fits(Draft& draft) {
    if (std::exchange(met_[draft.hash()], true)) {
      return true;
    }
    left_ -= std::min(worlds_, std::exp2(static_cast<double>(draft.probes().size())));
    const Arena::Scope scope(arena_);
    const Draft::Mark mark = draft.mark();
    return left_ >= 0 &&
           std::ranges::all_of(vehicle_.moves(draft.state(), arena_), [&](const Move& move) {
             draft.rewind(mark);
             draft.extend(move);
             return fits(draft);
           });
  }

 private:
  const Vehicle& vehicle_;
  double worlds_;
  double left_;
  HashMap<bool> met_;
  Arena arena_;
};

}  // namespace

ExactSolver::ExactSolver(Problem problem)
    : problem_(std::move(problem)),
      known_(words_for(problem_.scenario->domain->sites.size())),
      evaluator_(
          make_evaluator(*problem_.prior, problem_.query, {}, {.worlds = Sampling::all}, {})) {
  for (const Site site : known_sites(*problem_.prior, *problem_.scenario->domain)) {
    set_bit(known_, index(site));
  }
}

bool ExactSolver::fits(double limit) const {
  Draft draft(problem_);
  return StateCounter(problem_, limit).fits(draft);
}

std::vector<double> ExactSolver::move_values(const Situation& situation) {
  const Arena::Scope scope(arena_);
  interrupt_ = situation.interrupt;
  Outlook outlook = Outlook::now;
  for (const auto& [probe, shown] : situation.readings) {
    if (shown && !bit(known_, index(probe.site))) {
      const std::span<const Branch> branches = evaluator_->branches(outlook, probe, arena_);
      outlook = std::ranges::find(branches, *shown, &Branch::shown)->outlook;
    }
  }
  std::vector<double> values;
  for (const Move& move : situation.vehicle.moves(situation.state, arena_)) {
    values.push_back(value_after(situation.state.after(move), outlook, move.probes));
  }
  return values;
}

double ExactSolver::value(const VehicleState& state, Outlook outlook) {
  const Arena::Scope scope(arena_);
  const std::span<const Move> moves = problem_.scenario->vehicle->moves(state, arena_);
  if (moves.empty()) {
    return evaluator_->score(outlook);
  }
  const std::uint64_t key = state.hash() + scramble(static_cast<std::uint64_t>(outlook));
  if (const double* known = values_.find(key)) {
    return *known;
  }
  if (interrupt_ != nullptr && *interrupt_) {
    throw Interrupted();
  }
  double best = -std::numeric_limits<double>::infinity();
  for (const Move& move : moves) {
    best = std::max(best, value_after(state.after(move), outlook, move.probes));
    if (best >= evaluator_->ceiling()) {
      break;
    }
  }
  return values_[key] = best;
}

double ExactSolver::value_after(const VehicleState& state, Outlook outlook,
                                std::span<const Probe> probes) {
  if (probes.empty()) {
    return value(state, outlook);
  }
  if (bit(known_, index(probes.front().site))) {
    return value_after(state, outlook, probes.subspan(1));
  }
  double sum = 0;
  for (const Branch& branch : evaluator_->branches(outlook, probes.front(), arena_)) {
    sum += branch.chance * value_after(state, branch.outlook, probes.subspan(1));
  }
  return sum;
}

}  // namespace sonde
