#include "sonde/planners/adaptive/policy_path.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace sonde {

bool PolicyPath::over(const Outlook& outlook) {
  if (!unseen.empty() ||
      (!setting_.payoff.goal.threshold() && std::isinf(setting_.evaluator.ceiling()))) {
    return false;
  }
  const double score = setting_.evaluator.score(outlook);
  return setting_.payoff.met(score) ||
         (score >= setting_.evaluator.ceiling() && setting_.evaluator.readings_never_hurt() &&
          !setting_.draft.risky());
}

double PolicyPath::route_value(const Outlook& outlook, const MovePicker& pick) {
  Stretch stretch;
  while (true) {
    const Arena::Scope scope(scratch_);
    const std::span<const Move> moves = open_moves(outlook, scratch_);
    if (moves.empty()) {
      break;
    }
    extend_unseen(outlook, pick(moves), 1, stretch);
  }
  const double value = end_stretch(outlook, 1, stretch);
  unseen.clear();
  setting_.draft.rewind();
  return value;
}

double PolicyPath::finish(const Outlook& outlook, double chance) {
  RouteDraft& draft = setting_.draft;
  const Arena::Scope scope(scratch_);
  const std::size_t made = draft.route().size();
  const std::size_t read = unseen.size();
  const auto prospects =
      setting_.guide.prospects(outlook, unseen, open_moves(outlook, scratch_), nullptr, scratch_);
  Stretch stretch;
  while (true) {
    const Arena::Scope step(scratch_);
    const std::span<const Move> moves = open_moves(outlook, scratch_);
    const std::span<float> promises = scratch_.take<float>(moves.size());
    setting_.guide.rate(prospects, moves, promises, scratch_);
    const auto best = std::ranges::max_element(promises);
    if (moves.empty() || (*best == 0 && setting_.evaluator.readings_never_hurt() &&
                          !setting_.payoff.goal.threshold())) {
      break;
    }
    // With no lead left, a move that reads nothing new is the safest.
    const auto idle = *best > 0 ? moves.end() : std::ranges::find_if(moves, [&](const Move& move) {
      return !draft.reads_new(move);
    });
    extend_unseen(outlook, idle != moves.end() ? *idle : moves[best - promises.begin()], chance,
                  stretch);
  }
  const double value = end_stretch(outlook, chance, stretch);
  unseen.resize(read);
  draft.rewind(made);
  return value;
}

/// Makes a move without branching on its readings.
void PolicyPath::extend_unseen(const Outlook& outlook, const Move& move, double chance,
                               Stretch& stretch) {
  RouteDraft& draft = setting_.draft;
  const std::size_t first = draft.probes().size();
  const double lost = chance * stretch.survival.chance() * move.risk;
  stretch.survival.risk(move, [&] { return end_here(outlook, lost) + stretch.saved; });
  stretch.saved += saving(outlook, move);
  draft.extend(move, view(outlook), scratch_);
  std::ranges::copy(draft.probes().subspan(first), std::back_inserter(unseen));
}

double PolicyPath::end_stretch(const Outlook& outlook, double chance, const Stretch& stretch) {
  const Survival& survival = stretch.survival;
  return survival.mean(end_here(outlook, chance * survival.chance()) + stretch.saved);
}

double PolicyPath::saving(const Outlook& outlook, const Move& move) {
  const Payoff& payoff = setting_.payoff;
  if (!payoff.goal.threshold() || unseen.empty()) {
    return 0;
  }
  const Arena::Scope scope(scratch_);
  double met = 0;
  for (const Outcome& outcome : setting_.evaluator.outcomes(outlook, unseen, scratch_)) {
    met += payoff.met(outcome.score) ? outcome.chance : 0;
  }
  const VehicleState& state = setting_.draft.state();
  return met * (payoff.goal.cost(state.after(move)) - payoff.goal.cost(state));
}

double PolicyPath::end_here(const Outlook& outlook, double chance) {
  const Payoff& payoff = setting_.payoff;
  const VehicleState& state = setting_.draft.state();
  const Arena::Scope scope(scratch_);
  Outcome only{.chance = 1};
  std::span<const Outcome> outcomes(&only, 1);
  if (unseen.empty() || (payoff.linear() && replay == nullptr)) {
    only.score = setting_.evaluator.score(outlook, unseen);
  } else {
    outcomes = setting_.evaluator.outcomes(outlook, unseen, scratch_);
  }
  double sum = 0;
  for (const Outcome& outcome : outcomes) {
    const double reward = payoff.reward(state, outcome.score);
    sum += outcome.chance * payoff.of_reward(reward);
    if (replay != nullptr) {
      replay->rewards.push_back({chance * outcome.chance, reward});
      replay->route = setting_.draft.route();
    }
  }
  return sum;
}

}  // namespace sonde
