#include "sonde/sim/mission/mission.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "sonde/sim/mission/goal.h"
#include "sonde/sim/mission/way_home.h"
#include "sonde/sim/risk/ledger.h"

namespace sonde {

Mission::Mission(const Operation& operation, const std::deque<Scorer>& scorers, Key key)
    : operation_(operation),
      scorers_(scorers),
      key_(key),
      fleet_(operation.vehicles()),
      planned_(operation.scored().prior),
      scored_(operation.scored().prior) {
  for (std::size_t vehicle = 0; Member & member : fleet_) {
    const Problem& its = problem(vehicle++);
    member.state = its.scenario->start;
    if (is_bounded(its)) {
      member.ledger = std::make_shared<Ledger>(its);
    }
    if (operation.sharing == Sharing::nothing) {
      member.belief.emplace(its.prior);
    }
  }
}

void Mission::apply(const Event& event) {
  std::visit([this](const auto& one) { take(one); }, event);
}

void Mission::apply_if_possible(const Heard& event) {
  update_ledger(fleet_[event.vehicle]);
  std::vector<Reading> with_it = readings_;
  with_it.push_back(event.reading);
  planned_.given(with_it);
  take(event);
}

void Mission::score_as_planned() {
  planned_.given(readings_);
  scored_ = planned_;
}

void Mission::take(const Departed& event) {
  Member& member = fleet_[event.vehicle];
  member.due.insert(member.due.end(), event.probes.begin(), event.probes.end());
  ++departures_;
}

void Mission::take(const Heard& event) {
  update_ledger(fleet_[event.vehicle]);
  take(Missed{event.vehicle, event.reading.probe});
  readings_.push_back(event.reading);
  if (Member& member = fleet_[event.vehicle]; member.belief) {
    member.readings.push_back(event.reading);
  }
  told_score_.reset();
}

void Mission::take(const Missed& event) {
  std::vector<Probe>& due = fleet_[event.vehicle].due;
  if (const auto probe = std::ranges::find(due, event.probe); probe != due.end()) {
    due.erase(probe);
  }
}

void Mission::take(const Arrived& event) {
  Member& member = fleet_[event.vehicle];
  update_ledger(member);
  member.state = event.state;
  member.booked = false;
}

void Mission::take(const QueryChanged& /*event*/) {
  ++phase_;
  told_score_.reset();
}

const Belief& Mission::belief_of(Member& member) {
  return (member.belief ? *member.belief : planned_).given(known_to(member));
}

void Mission::update_ledger(Member& member) {
  if (member.ledger && !member.booked) {
    if (member.ledger.use_count() > 1) {
      member.ledger = member.ledger->successor();
    }
    member.ledger->arrive(member.state, belief_of(member), known_to(member));
  }
  member.booked = true;
}

bool Mission::can_move(std::size_t vehicle) const {
  const Arena::Scope scope(*scratch_);
  return !operation_.scenario(vehicle).vehicle->moves(state(vehicle), *scratch_).empty();
}

Verdict Mission::verdict() {
  return scorers_.back().judge(scored_.given(readings_), readings_, key_.child(readings_.size()));
}

std::optional<double> Mission::told_score() {
  const Objective& objective = problem().query.objective;
  if (!told_score_ && (objective.until || objective.best_share < 1)) {
    told_score_ =
        scorers_[phase_].score(scored_.given(readings_), readings_, key_.child(readings_.size()));
  }
  return told_score_;
}

bool Mission::threshold_met() {
  const std::optional<double> score = told_score();
  return score && Goal(problem()).met(*score);
}

void Mission::review_query(std::size_t moves, double now_s) {
  while (phase_ + 1 < operation_.phases.size()) {
    const Operation::Phase& next = operation_.phases[phase_ + 1];
    if (moves < next.after_moves && now_s < next.after_s && !threshold_met()) {
      return;
    }
    take(QueryChanged{});
  }
}

bool Mission::settled() { return phase_ + 1 == operation_.phases.size() && threshold_met(); }

Situation Mission::situation(std::size_t vehicle, const std::atomic<bool>* interrupt) {
  Member& member = fleet_[vehicle];
  update_ledger(member);
  awaited_.clear();
  for (const Member& other : fleet_) {
    if (&other == &member || operation_.sharing == Sharing::plans) {
      awaited_.insert(awaited_.end(), other.due.begin(), other.due.end());
    }
  }
  return {.belief = belief_of(member),
          .query = problem().query,
          .vehicle = member.ledger ? *member.ledger : *operation_.scenario(vehicle).vehicle,
          .state = member.state,
          .readings = known_to(member),
          .score = told_score(),
          .credit = member.ledger ? member.ledger->credit() : 0,
          .awaited = awaited_,
          .role = phase_ * fleet_.size() + vehicle,
          .interrupt = interrupt};
}

Ledger* Mission::ledger(std::size_t vehicle) {
  update_ledger(fleet_[vehicle]);
  return fleet_[vehicle].ledger.get();
}

Ledger* Mission::ledger_for(std::size_t vehicle, const Planner& planner) {
  return planner.flown_as_given() ? nullptr : ledger(vehicle);
}

std::optional<Order> Mission::decide(std::size_t vehicle, Planner& planner, Key key,
                                     const std::atomic<bool>* interrupt) {
  Ledger* ledger = ledger_for(vehicle, planner);
  if (ledger != nullptr && ledger->admissible().empty()) {
    return std::nullopt;
  }
  Decision decision = planner.decide(situation(vehicle, interrupt), key);
  const Move* owed = ledger != nullptr && decision.route.empty() ? ledger->owed_move() : nullptr;
  if (decision.route.empty() && owed == nullptr) {
    return send_home(vehicle, planner);
  }
  Order checked = order(vehicle, owed != nullptr ? owed->to : decision.route.front(), ledger);
  if (!decision.aim.empty()) {
    aim(vehicle, decision.aim);
  }
  checked.route = std::move(decision.route);
  checked.expected = decision.expected;
  checked.other_cpu_seconds = decision.other_cpu_seconds;
  return checked;
}

void Mission::aim(std::size_t vehicle, std::span<const double> weights) {
  const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  if (weights.size() != operation_.scenario(vehicle).aimable_sites || !(squares <= 1 + 1e-6)) {
    throw std::runtime_error("the planner aimed the sensor in a way that it cannot be aimed");
  }
  for (Probe& probe : fleet_[vehicle].ordered) {
    std::vector<Term>& sum =
        *sums_.emplace_back(std::make_shared<std::vector<Term>>(weights.size()));
    for (std::uint32_t site = 0; site < weights.size(); ++site) {
      sum[site] = {probe.attribute, Site{site}, weights[site]};
    }
    probe.sum = &sum;
  }
}

// Every move on offer leaves a way home within the allowance and the risk bound.
std::optional<Order> Mission::send_home(std::size_t vehicle, const Planner& planner) {
  const Scenario& scenario = operation_.scenario(vehicle);
  if (!scenario.home || state(vehicle).place == scenario.home->base()) {
    return std::nullopt;
  }
  const Arena::Scope scope(*scratch_);
  const Ledger* ledger = ledger_for(vehicle, planner);
  const std::span<const Move> moves =
      ledger != nullptr ? ledger->admissible() : scenario.vehicle->moves(state(vehicle), *scratch_);
  const auto nearest = std::ranges::min_element(moves, {}, [&](const Move& move) {
    return std::pair(scenario.home->moves_from(move.to), move.risk);
  });
  return nearest == moves.end() ? std::nullopt : std::optional(order(vehicle, nearest->to, ledger));
}

Order Mission::order(std::size_t vehicle, Place to, const Ledger* ledger) {
  const Scenario& scenario = operation_.scenario(vehicle);
  Member& member = fleet_[vehicle];
  const Arena::Scope scope(*scratch_);
  const std::span<const Move> moves = scenario.vehicle->moves(member.state, *scratch_);
  const auto move = std::ranges::find(moves, to, &Move::to);
  const bool possible = move != moves.end();
  if (!possible ||
      (ledger != nullptr && std::ranges::count(ledger->admissible(), to, &Move::to) == 0)) {
    throw std::runtime_error(
        fmt::format("the planner chose a move from '{}' to '{}', which {}",
                    scenario.places[index(member.state.place)],
                    index(to) < scenario.places.size() ? scenario.places[index(to)] : "nowhere",
                    possible ? "the risk bound does not admit" : "the vehicle cannot make"));
  }
  member.ordered.assign(move->probes.begin(), move->probes.end());
  Order checked{.move = *move};
  checked.move.probes = member.ordered;
  return checked;
}

}  // namespace sonde
