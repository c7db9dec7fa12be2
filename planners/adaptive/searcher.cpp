#include "sonde/planners/adaptive/searcher.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "sonde/planners/adaptive/route_polish.h"
#include "sonde/sim/query/bank_limit.h"
#include "sonde/sim/query/outcome_limit.h"
#include "sonde/sim/query/regression/regression_forecaster.h"

namespace sonde {
namespace {

/// It cannot before a last move, nor for a linear answer of a Gaussian belief, whose precision does
/// not depend on the values read.
bool looking_can_help(const Situation& situation) {
  const Objective& objective = situation.query.objective;
  const bool only_precision =
      situation.belief.gaussian() != nullptr && situation.query.of->linear() &&
      objective.kind != Objective::Kind::value && !objective.until && objective.best_share == 1;
  return situation.state.moves_left > 1 && !only_precision;
}

/// For information, it branches on binary readings only if many drawn worlds would show each
/// outcome of the rest of the mission. Otherwise a new site would seem to tell less than a repeat.
/// Under `until`, when to stop matters more than that, so long as the next few readings pass.
Sampling sampling_now(Sampling sampling, const Situation& situation, Key key) {
  const Objective& objective = situation.query.objective;
  if (objective.kind != Objective::Kind::information ||
      !outgrows_cells(situation.belief, situation.query)) {
    return sampling;
  }
  Arena arena;
  std::size_t a_move = 1;
  bool noisy = false;
  for (const Move& move : situation.vehicle.moves(situation.state, arena)) {
    a_move = std::max(a_move, move.probes.size());
    noisy = noisy || !std::ranges::all_of(move.probes, &Noise::exact, &Probe::noise);
  }
  constexpr std::size_t next_few = 5;
  const std::size_t rest = a_move * situation.state.moves_left + situation.awaited.size();
  const std::size_t readings = objective.until ? std::min(rest, next_few) : rest;
  const auto answers = [&] {
    return draw_answers(*situation.query.of, situation.belief, sites_read(situation.readings),
                        sampling.worlds, key, arena);
  };
  sampling.quick_branches =
      OutcomeLimit(sampling.worlds).admits_flags(readings, noisy) &&
      OutcomeLimit(situation.query, answers(), arena).admits_flags(readings, noisy);
  return sampling;
}

}  // namespace

Searcher::Searcher(const AdaptiveSetup& setup) : setup_(setup), draft_(setup.draft) {}

Searcher::Draw::Draw(Searcher& owner, const Situation& situation, const Situation& origin, Key key)
    : evaluator(origin.belief, over_all_outcomes(situation.query), origin.readings,
                sampling_now(owner.setup_.sampling, situation, key), key, situation.awaited),
      guide(situation, owner.setup_.graph, evaluator, owner.draft_),
      setting{.evaluator = evaluator,
              .guide = guide,
              .draft = owner.draft_,
              .payoff = {.goal = Goal(owner.setup_.problem),
                         .earned = origin.information_so_far(),
                         .floor = owner.floor_},
              .listed = situation.belief.enumeration() != nullptr,
              .beyond = situation.state.moves_left -
                        std::min(situation.state.moves_left, owner.setup_.graph.horizon())},
      search(std::make_unique<PolicySearch>(setting)),
      readings(situation.readings.size()) {}

std::vector<MoveValue> Searcher::think(const Situation& situation, Budget budget, Key key) {
  // The ledger's credit, and so the moves that it admits, differ a little from what was foreseen.
  const bool goes_on = draw_ && !draft_.bounded() && !draw_->search->full() &&
                       sees_far_enough(situation) && catch_up(situation);
  draft_.start(situation);
  if (!goes_on && !draw_from_start(situation, key)) {
    draw_.emplace(*this, situation, situation, key);
  }
  if (goes_on && !setup_.effort.seconds) {
    budget = budget.part(0.5);  // The last search has looked at this decision already.
  }
  if (situation.query.objective.best_share < 1 && !edge_) {
    find_floor(budget);
  }
  const auto listable = [&](const Probe& probe) {
    return branches_on(probe, draw_->evaluator, draw_->setting.listed);
  };
  const bool real = !std::ranges::all_of(setup_.graph.probes(), listable);
  Budget first = real ? stage(budget, 0, 0.3) : budget;
  PolicySearch::Result result = draw_->search->run(*draw_->outlook, first);
  if (edge_ && result.solved && draw_->setting.beyond == 0 && out_of_best_share()) {
    return {};
  }
  if (!real) {
    return std::move(result.moves);
  }
  constexpr std::uint64_t fewest_to_look = 300;
  const bool looks =
      looking_can_help(situation) && (result.solved || setup_.effort.rollouts >= fewest_to_look);
  if (!result.solved && std::ranges::none_of(setup_.graph.probes(), listable)) {
    result.moves = {polish(stage(budget, 0.3, looks ? 0.7 : 1), key.child(1))};
  }
  if (!looks) {
    return std::move(result.moves);
  }
  const Budget last = stage(budget, result.solved ? 0 : 0.7, 1);
  return look_first(std::move(result), last);
}

/// A time limit counts from the decision's start, and rollouts from the stage's.
Budget Searcher::stage(const Budget& budget, double from, double to) const {
  return budget.part(setup_.effort.seconds ? to : to - from);
}

// Branching on a few values of a real reading is rough, so it must be clearly better to count.
std::vector<MoveValue> Searcher::look_first(PolicySearch::Result fixed, Budget budget) {
  constexpr double margin = 0.1;  // Of the gain.
  PolicySearch::Setting setting = draw_->setting;
  setting.real_branchings = 2;
  PolicySearch::Result looking = PolicySearch(setting).run(*draw_->outlook, budget);
  const MoveValue& usual = fixed.moves.front();
  const auto same = std::ranges::find(looking.moves, usual.to, &MoveValue::to);
  const double to_beat =
      std::max(usual.value, same != looking.moves.end() ? same->value : usual.value);
  const bool better = looking.moves.front().value > to_beat + margin * std::abs(fixed.gain);
  return std::move(better ? looking.moves : fixed.moves);
}

bool Searcher::out_of_best_share() {
  const PolicySearch::Replay replay = draw_->search->replay(*draw_->outlook);
  return replay.whole && std::ranges::max(replay.rewards, {}, &Outcome::score).score <
                             *edge_ - 1e-5 * std::abs(*edge_);
}

// With nothing to branch on, a policy is a route, and small changes to a good one find a better one
// sooner than the tree does.
MoveValue Searcher::polish(Budget budget, Key key) {
  PolicySearch& search = *draw_->search;
  const std::array seeds{search.replay(*draw_->outlook).route, rest_};
  const ValuedRoute best = polish_route(
      seeds, [&](const MovePicker& pick) { return search.route_value(*draw_->outlook, pick); },
      budget, key);
  rest_.assign(best.places.begin() + 1, best.places.end());
  return {best.places.front(), best.value};
}

/// Whether the kept tree reaches the mission's end, or else half as far as a new one that would
/// not.
bool Searcher::sees_far_enough(const Situation& situation) const {
  const std::uint32_t left = situation.state.moves_left;
  const std::uint32_t horizon = setup_.graph.horizon();
  const std::uint32_t beyond = draw_->setting.beyond;
  return beyond == 0 || (left > horizon && left >= beyond + horizon / 2);
}

bool Searcher::catch_up(const Situation& situation) {
  for (const Reading& reading : situation.readings.subspan(draw_->readings)) {
    if (draft_.useful(reading.probe) &&
        !(draw_->evaluator.splits(reading.probe) && follow(reading))) {
      return false;
    }
  }
  draw_->readings = situation.readings.size();
  return enough_worlds_agree();
}

// Information is a divergence from the prior. The score so far plus the information from now on
// matches that only on average, which is too little for a threshold or a best share.
bool Searcher::draw_from_start(const Situation& situation, Key key) {
  if (situation.query.objective.kind != Objective::Kind::information || !situation.score ||
      situation.readings.empty() || situation.belief.enumeration() == nullptr) {
    return false;
  }
  const Situation start{
      .belief = *setup_.problem.prior, .query = situation.query, .vehicle = situation.vehicle};
  draw_.emplace(*this, situation, start, key);
  const auto followed = [&](const Reading& reading) {
    return branches_on(reading.probe, draw_->evaluator, true) && follow(reading);
  };
  return std::ranges::all_of(situation.readings, followed) && enough_worlds_agree();
}

bool Searcher::follow(const Reading& reading) {
  if (!reading.value) {
    return false;
  }
  const std::span<const Branch> branches =
      draw_->evaluator.branches(*draw_->outlook, reading.probe, draw_->outlooks);
  const auto branch = std::ranges::find(branches, *reading.value, &Branch::shown);
  if (branch != branches.end()) {
    draw_->outlook = &branch->outlook;
  }
  return branch != branches.end();
}

bool Searcher::enough_worlds_agree() {
  constexpr double plenty = 4096;
  return draw_->evaluator.support(*draw_->outlook) >=
         std::min(static_cast<double>(setup_.sampling.worlds) / 3, plenty);
}

// Tries the plain mean, and then floors that move toward where each policy's best share ends.
// It keeps the one whose policy has the highest mean over that share.
void Searcher::find_floor(const Budget& budget) {
  constexpr int tries = 3;
  const double share = setup_.problem.query.objective.best_share;
  std::optional<double>& floor = draw_->setting.payoff.floor;
  double best = -std::numeric_limits<double>::infinity();
  std::unique_ptr<PolicySearch> kept;
  for (int tried = 0; tried < tries; ++tried) {
    Budget part = stage(budget, tried / (tries + 2.0), (tried + 1) / (tries + 2.0));
    auto search = std::make_unique<PolicySearch>(draw_->setting);
    (void)search->run(*draw_->outlook, part);
    std::vector<Outcome> rewards = search->replay(*draw_->outlook).rewards;
    const BestShare found(rewards, share);
    if (found.mean >= best - 1e-6 * std::abs(best)) {
      best = found.mean;
      floor_ = floor;
      edge_ = found.lowest;
      kept = std::move(search);
    }
    if (floor == found.lowest) {
      break;
    }
    floor = floor && found.lowest < *floor ? std::midpoint(*floor, found.lowest) : found.lowest;
  }
  floor = floor_;
  draw_->search = std::move(kept);
}

}  // namespace sonde
