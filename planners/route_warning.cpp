#include "sonde/planners/route_warning.h"

#include <fmt/core.h>

#include <algorithm>

#include "sonde/planners/route_draft.h"
#include "sonde/planners/survival.h"

namespace sonde {

std::string route_warning(const Problem& problem, std::span<const Place> route) {
  if (!is_bounded(problem) || route.empty()) {
    return {};
  }
  const RiskBound& bound = problem.risk->bound;
  const bool listed = problem.prior->enumeration() != nullptr;
  Evaluator evaluator(*problem.prior, over_all_outcomes(problem.query), {},
                      {.worlds = listed ? Sampling::all : 4096}, {});
  RouteDraft draft(problem);
  const auto score = [&] {
    return bound.constant() ? 0 : evaluator.score(Outlook::now, draft.probes());
  };
  Survival survival;
  Arena arena;
  for (const Place to :
       route.first(std::min<std::size_t>(route.size(), draft.state().moves_left))) {
    const Arena::Scope scope(arena);
    const std::span<const Move> moves = problem.scenario->vehicle->moves(draft.state(), arena);
    const Move& move = *std::ranges::find(moves, to, &Move::to);
    survival.risk(move, score);
    draft.extend(move);
  }
  const double chance = 1 - survival.chance();
  const double reward = survival.mean(score());
  if (chance <= bound(reward) + 1e-12) {
    return {};
  }
  return fmt::format(
      "its chance of failure, up to {:.3g}, exceeds the bound of {:.3g}{}. A fixed route is flown "
      "as given, so that it can be judged.",
      chance, bound(reward),
      bound.constant() ? "" : fmt::format(" at its expected reward of {:.3g}", reward));
}

}  // namespace sonde
