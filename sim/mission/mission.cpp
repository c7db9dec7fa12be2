#include "sonde/sim/mission/mission.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "sonde/sim/mission/goal.h"
#include "sonde/sim/risk/ledger.h"

namespace sonde {

Mission::Mission(const Problem& problem, const Scorer& scorer, Key key)
    : problem_(problem),
      scorer_(scorer),
      key_(key),
      state_(problem.scenario->start),
      planned_(problem.prior),
      scored_(problem.prior),
      ledger_(is_bounded(problem) ? std::make_unique<Ledger>(problem) : nullptr) {}

Mission::~Mission() = default;

void Mission::apply(const Event& event) {
  update_ledger();
  if (const auto* reading = std::get_if<Reading>(&event)) {
    readings_.push_back(*reading);
    told_score_.reset();
  } else {
    state_ = std::get<Arrived>(event).state;
    booked_ = false;
  }
}

void Mission::update_ledger() {
  if (ledger_ && !booked_) {
    ledger_->arrive(state_, belief(), readings_);
  }
  booked_ = true;
}

bool Mission::can_move() const {
  const Arena::Scope scope(scratch_);
  return !problem_.scenario->vehicle->moves(state_, scratch_).empty();
}

Verdict Mission::verdict() {
  return scorer_.judge(scored_.given(readings_), readings_, key_.child(readings_.size()));
}

std::optional<double> Mission::told_score() {
  const Objective& objective = problem_.query.objective;
  if (!told_score_ && (objective.until || objective.best_share < 1)) {
    told_score_ = scorer_.score(scored_.given(readings_), readings_, key_.child(readings_.size()));
  }
  return told_score_;
}

std::optional<double> Mission::cost(double score) const {
  return problem_.query.objective.until ? std::optional(-Goal(problem_).reward(state_, score))
                                        : std::nullopt;
}

bool Mission::threshold_met() {
  const std::optional<double> score = told_score();
  return score && Goal(problem_).met(*score);
}

Situation Mission::situation(const std::atomic<bool>* interrupt) {
  update_ledger();
  return {.belief = belief(),
          .query = problem_.query,
          .vehicle = ledger_ ? *ledger_ : *problem_.scenario->vehicle,
          .state = state_,
          .readings = readings_,
          .score = told_score(),
          .credit = ledger_ ? ledger_->credit() : 0,
          .interrupt = interrupt};
}

std::optional<Order> Mission::decide(Planner& planner, Key key,
                                     const std::atomic<bool>* interrupt) {
  const Scenario& scenario = *problem_.scenario;
  update_ledger();
  const bool bounded = ledger_ && !planner.flown_as_given();
  if (bounded && ledger_->admissible().empty()) {
    return std::nullopt;
  }
  Decision decision = planner.decide(situation(interrupt), key);
  if (decision.route.empty()) {
    const Move* owed = bounded ? ledger_->owed_move() : nullptr;
    if (owed == nullptr) {
      return std::nullopt;
    }
    decision.route = {owed->to};
  }

  const Arena::Scope scope(scratch_);
  const Place to = decision.route.front();
  const std::span<const Move> moves = scenario.vehicle->moves(state_, scratch_);
  const auto move = std::ranges::find(moves, to, &Move::to);
  const bool possible = move != moves.end();
  if (!possible || (bounded && std::ranges::count(ledger_->admissible(), to, &Move::to) == 0)) {
    throw std::runtime_error(
        fmt::format("the planner chose a move from '{}' to '{}', which {}",
                    scenario.places[index(state_.place)],
                    index(to) < scenario.places.size() ? scenario.places[index(to)] : "nowhere",
                    possible ? "the risk bound does not admit" : "the vehicle cannot make"));
  }
  Order order{.move = *move,
              .expected = decision.expected,
              .other_cpu_seconds = decision.other_cpu_seconds};
  ordered_.assign(move->probes.begin(), move->probes.end());
  order.move.probes = ordered_;
  return order;
}

}  // namespace sonde
