#include "sonde/planners/adaptive/searcher.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "sonde/planners/adaptive/route_polish.h"

namespace sonde {

Searcher::Searcher(const AdaptiveSetup& setup) : setup_(setup), draft_(setup.draft) {}

Searcher::Draw::Draw(Searcher& owner, const Situation& situation, Key key)
    : evaluator(situation.belief, over_all_outcomes(situation.query), situation.readings,
                owner.setup_.sampling, key),
      tours(owner.setup_.graph),
      guide(situation, owner.setup_.graph, tours, evaluator, owner.draft_),
      setting{.vehicle = situation.vehicle,
              .evaluator = evaluator,
              .guide = guide,
              .draft = owner.draft_,
              .payoff = {.goal = Goal(owner.setup_.problem),
                         .earned = situation.information_so_far(),
                         .floor = owner.floor_},
              .listed = situation.belief.enumeration() != nullptr},
      search(setting),
      readings(situation.readings.size()) {}

std::vector<MoveValue> Searcher::think(const Situation& situation, Budget budget, Key key) {
  const bool goes_on = draw_ && !draw_->search->full() && catch_up(situation);
  draft_.start(situation);
  if (!goes_on) {
    draw_.emplace(*this, situation, key);
  } else if (!setup_.effort.seconds) {
    budget = budget.part(0.5);  // The last search has looked at this decision already.
  }
  if (situation.query.objective.best_share < 1 && !edge_) {
    find_floor(budget);
  }
  const bool fixed_routes = std::ranges::none_of(setup_.graph.probes(), [&](const Probe& probe) {
    return branches_on(probe, draw_->evaluator, draw_->setting.listed);
  });
  Budget first = budget.part(fixed_routes ? 1.0 / 3 : 1);
  PolicySearch::Result result = draw_->search->run(*draw_->outlook, first);
  if (edge_ && result.solved && out_of_best_share()) {
    return {};
  }
  if (fixed_routes && !result.solved) {
    return {polish(situation, budget.part(setup_.effort.seconds ? 1 : 2.0 / 3), key.child(1))};
  }
  return std::move(result.moves);
}

// With nothing to branch on, a policy is a route, and small changes to a good one find a better one
// sooner than the tree does.
MoveValue Searcher::polish(const Situation& situation, Budget budget, Key key) {
  PolicySearch& search = *draw_->search;
  const std::array seeds{search.replay(*draw_->outlook).route, rest_};
  const ValuedRoute best = polish_route(
      situation.vehicle, situation.state, seeds,
      [&](std::span<const Place> route) { return search.route_value(*draw_->outlook, route); },
      budget, key);
  rest_.assign(best.places.begin() + 1, best.places.end());
  return {best.places.front(), best.value};
}

bool Searcher::out_of_best_share() {
  const double best =
      std::ranges::max(draw_->search->replay(*draw_->outlook).rewards, {}, &Outcome::score).score;
  return best < *edge_ - 1e-5 * std::abs(*edge_);
}

bool Searcher::catch_up(const Situation& situation) {
  Evaluator& evaluator = draw_->evaluator;
  for (const auto& [probe, value] : situation.readings.subspan(draw_->readings)) {
    if (!draft_.useful(probe)) {
      continue;
    }
    if (!value || !evaluator.splits(probe)) {
      return false;
    }
    const std::span<const Branch> branches =
        evaluator.branches(*draw_->outlook, probe, draw_->outlooks);
    const auto branch = std::ranges::find(branches, *value, &Branch::shown);
    if (branch == branches.end()) {
      return false;
    }
    draw_->outlook = &branch->outlook;
  }
  draw_->readings = situation.readings.size();
  constexpr double plenty = 4096;
  return evaluator.support(*draw_->outlook) >=
         std::min(static_cast<double>(setup_.sampling.worlds) / 3, plenty);
}

// Tries the plain mean, and then floors that move toward where each policy's best share ends.
// It keeps the one whose policy has the highest mean over that share.
void Searcher::find_floor(const Budget& budget) {
  constexpr int tries = 3;
  const double share = setup_.problem.query.objective.best_share;
  std::optional<double>& floor = draw_->setting.payoff.floor;
  double best = -std::numeric_limits<double>::infinity();
  for (int tried = 0; tried < tries; ++tried) {
    // Shares of a time limit all count from its start.
    Budget part = budget.part((setup_.effort.seconds ? tried + 1.0 : 2.0) / (tries + 2));
    (void)draw_->search->run(*draw_->outlook, part);
    std::vector<Outcome> rewards = draw_->search->replay(*draw_->outlook).rewards;
    const BestShare found(rewards, share);
    if (found.mean >= best - 1e-6 * std::abs(best)) {
      best = found.mean;
      floor_ = floor;
      edge_ = found.lowest;
    }
    if (floor == found.lowest) {
      break;
    }
    floor = floor && found.lowest < *floor ? std::midpoint(*floor, found.lowest) : found.lowest;
    draw_->search.emplace(draw_->setting);
  }
  floor = floor_;
  draw_->search.emplace(draw_->setting);
}

}  // namespace sonde
