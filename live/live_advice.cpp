// How a LiveMission chooses its advice.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "sonde/live/likely_readings.h"
#include "sonde/live/live_mission.h"
#include "sonde/live/way_back.h"
#include "sonde/sim/mission/play.h"
#include "sonde/sim/risk/ledger.h"

namespace sonde {
namespace {

RouteStop route_stop(const Scenario& scenario, Place place) {
  const bool placed =
      index(place) < scenario.coordinates.size() && is_finite(scenario.coordinates[index(place)]);
  return {scenario.places[index(place)],
          placed ? std::optional(scenario.coordinates[index(place)]) : std::nullopt};
}

std::vector<NamedReading> readings_to_come(std::span<const Probe> probes, const Domain& domain) {
  std::vector<NamedReading> named;
  for (const Probe& probe : probes) {
    named.push_back(named_reading({probe, std::nullopt}, domain));
  }
  return named;
}

/// For a vehicle that may no longer explore. Without a base, the safest thing is to stop.
std::optional<Order> retreat(const Scenario& scenario, const VehicleState& state, Arena& arena,
                             Advice& advice) {
  if (scenario.home) {
    const WayBack way = safest_way_home(scenario, state, arena);
    if (!way.fault.empty()) {
      advice.warnings.push_back(way.fault);
    }
    if (way.moves.empty()) {
      return std::nullopt;
    }
    advice.warnings.push_back(
        fmt::format("The route is the safest way to the base. The risk spent will then be {:.3g}.",
                    state.risk + way.risk()));
    return Order{.move = way.moves.front(), .route = way.places()};
  }
  if (const std::span<const Move> moves = scenario.vehicle->moves(state, arena); !moves.empty()) {
    const Move& safest = *std::ranges::min_element(moves, {}, &Move::risk);
    advice.warnings.push_back(fmt::format(
        "If the vehicle cannot stop here, its safest move is to {}, at a risk of {:.3g}.",
        in_quotes(scenario.places[index(safest.to)]), safest.risk));
  }
  return std::nullopt;
}

}  // namespace

void LiveMission::put_order(const Order& order, Advice& advice) const {
  const Scenario& scenario = setup_->operation().scenario(advice.vehicle);
  if (std::ranges::any_of(order.move.probes, [](Probe probe) { return probe.sum != nullptr; })) {
    throw InputError(fmt::format(
        "the planner {} aims the sensor at a mix of sites, which a log cannot record; use another",
        in_quotes(advice.planner)));
  }
  advice.next = scenario.places[index(order.move.to)];
  for (const Place place : order.route.empty() ? std::vector{order.move.to} : order.route) {
    advice.route.push_back(route_stop(scenario, place));
  }
  advice.reads = readings_to_come(order.move.probes, setup_->domain());
  advice.move_risk = order.move.risk;
}

std::optional<Order> LiveMission::ask(Mission& now, std::size_t vehicle) const {
  return replays() ? ask_replayed(now)
                   : now.decide(vehicle, *make_planner(), decision_key(setup_->run, now),
                                setup_->run.interrupt);
}

// A planner may remember its last plan, so it makes every decision again. What it remembers is of
// no use once the crew has gone elsewhere.
std::optional<Order> LiveMission::ask_replayed(const Mission& now) const {
  if (recall_.planner && recall_.events == events_) {
    return recall_.order;
  }
  std::unique_ptr<Planner> planner = std::move(recall_.planner);
  const auto decide = [&](const Mission& then) {
    Mission& mission = recall_.mission.emplace(then);
    recall_.order =
        mission.can_move(0) && !mission.settled()
            ? mission.decide(0, *planner, decision_key(setup_->run, mission), setup_->run.interrupt)
            : std::nullopt;
  };
  auto fork =
      std::ranges::find(forks_, recall_.events, [](const auto& one) { return one->events; });
  bool decided = planner && fork != forks_.end();
  if (!decided) {
    planner = setup_->planner.make();
    fork = forks_.begin();
  }
  for (; fork != forks_.end(); ++fork) {
    if (!std::exchange(decided, false)) {
      decide((*fork)->mission);
    }
    if (!recall_.order || recall_.order->move.to != (*fork)->to) {
      planner = setup_->planner.make();
    }
  }
  decide(now);
  recall_.planner = std::move(planner);
  recall_.events = events_;
  return recall_.order;
}

std::optional<Order> LiveMission::choose(Mission& now, Advice& advice) const {
  const std::size_t vehicle = advice.vehicle;
  const std::unique_ptr<Planner> planner = make_planner();
  const Ledger* ledger = now.ledger(vehicle);
  const bool bound = ledger != nullptr && !planner->flown_as_given();
  if (const Reason reason = hindrance(advice, bound); reason != Reason::planned) {
    advice.reason = reason;
  } else if (bound && !now.settled() && now.can_move(vehicle) && ledger->admissible().empty()) {
    advice.reason = Reason::risk;
  } else if (now.settled()) {
    advice.reason = Reason::settled;
    return now.send_home(vehicle, *planner);
  } else if (!now.can_move(vehicle)) {
    advice.reason = advice.moves_left == 0 ? Reason::moves : Reason::no_move;
  } else {
    std::optional<Order> order = ask(now, vehicle);
    advice.reason = order && !order->route.empty() ? Reason::planned : Reason::stopped;
    if (order && ledger != nullptr &&
        std::ranges::count(ledger->admissible(), order->move.to, &Move::to) == 0) {
      advice.warnings.emplace_back(
          "The risk bound does not admit the next move. It is advised only because the route is "
          "fixed.");
    }
    return order;
  }
  return std::nullopt;
}

Advice LiveMission::bare_advice(const Mission& now, std::size_t vehicle) const {
  const Scenario& scenario = setup_->operation().scenario(vehicle);
  const Unit& unit = fleet_[vehicle];
  return {.geographic = scenario.geographic,
          .planner = setup_->planner.name,
          .vehicle = vehicle,
          .vehicle_name = fleet_.size() > 1 ? setup_->vehicles[vehicle] : "",
          .from = route_stop(scenario, unit.state.place),
          .step = now.departures() + 1,
          .moves_left = unit.state.moves_left,
          .time_s = unit.state.time_s,
          .energy_j = unit.state.energy_j,
          .distance_m = unit.state.distance_m,
          .awaited = readings_to_come(now.due(vehicle), setup_->domain()),
          .query = setup_->in.aim.of,
          .asking = now.phase(),
          .asks_last = now.phase() + 1 == setup_->operation().phases.size(),
          .risk = {.spent = unit.state.risk, .known = unit.risk_known},
          .warnings = warnings_};
}

Advice LiveMission::advise_one(Mission& now, std::size_t vehicle, std::size_t branches) const {
  const Scenario& scenario = setup_->operation().scenario(vehicle);
  const Unit& unit = fleet_[vehicle];
  Advice advice = bare_advice(now, vehicle);
  advice.risk = account(now, vehicle);
  Arena arena;
  std::optional<Order> order = choose(now, advice);
  add_warnings(advice);
  if (!order && !unit.underway && !unit.lost &&
      (advice.reason == Reason::risk || (unit.strayed && scenario.home))) {
    order = retreat(scenario, unit.state, arena, advice);
  }
  if (order) {
    put_order(*order, advice);
    count_on_move(now, order->move, advice);
    if (branches > 0 && advice.reason == Reason::planned && !order->move.probes.empty()) {
      add_contingencies(advice, now.belief(), order->move.probes, branches);
    }
  }
  return advice;
}

// Each is the advice of a copy that has heard those readings, so logging them gives the same.
void LiveMission::add_contingencies(Advice& advice, const Belief& belief,
                                    std::span<const Probe> probes, std::size_t branches) const {
  LiveMission moved = *this;
  moved.move(advice.route.front().place, advice.vehicle);
  const Key key = key_for(Purpose::snapshots, setup_->run).child(advice.step);
  for (const auto& [values, chance] : likely_readings(belief, probes, branches, key)) {
    LiveMission heard = moved;
    Contingency then{.chance = chance};
    try {
      for (std::size_t at = 0; at < probes.size(); ++at) {
        const NamedReading& reading =
            then.readings.emplace_back(named_reading({probes[at], values[at]}, setup_->domain()));
        heard.read(reading.site, reading.attribute, reading.value, advice.vehicle);
      }
    } catch (const InputError&) {
      continue;  // A model that samples may draw what it then rules out.
    }
    Advice after = heard.advise(advice.vehicle, 0);
    then.next = std::move(after.next);
    then.reason = after.reason;
    then.verdict = std::move(after.verdict);
    advice.contingencies.push_back(std::move(then));
  }
}

std::vector<std::size_t> LiveMission::turns(std::optional<std::size_t> vehicle) const {
  std::vector<std::size_t> turns(fleet_.size());
  std::iota(turns.begin(), turns.end(), 0);
  std::ranges::stable_sort(turns, {}, [&](std::size_t one) {
    return std::pair(fleet_[one].underway, fleet_[one].state.time_s);
  });
  if (vehicle) {
    check_vehicle(*vehicle);
    turns = {*vehicle};
  }
  return turns;
}

Advice LiveMission::advise_move(std::optional<std::size_t> vehicle, std::size_t branches) const {
  const std::vector<std::size_t> order = turns(vehicle);
  try {
    Mission now = present();
    Advice advice;
    for (auto turn = order.begin(); turn != order.end() && !advice.next; ++turn) {
      Advice own = advise_one(now, *turn, branches);
      // What was said of a vehicle that has had to stop must not go unseen.
      for (const std::string& warning : advice.warnings) {
        if (std::ranges::count(own.warnings, warning) == 0) {
          own.warnings.push_back(fmt::format("Vehicle {}: {}", advice.vehicle_name, warning));
        }
      }
      advice = std::move(own);
    }
    return advice;
  } catch (const ImpossibleReading& error) {
    throw InputError(error.what());
  }
}

Advice LiveMission::advise(std::optional<std::size_t> vehicle,
                           std::optional<std::size_t> branches) const {
  // Under `best_share`, each contingency would make every earlier decision again.
  const bool dear = setup_->timed || (!setup_->as_trial && !forks_.empty());
  Advice advice = advise_move(vehicle, branches.value_or(dear ? 0 : usual_branches));
  advice.verdict = verdict_job()();
  return advice;
}

}  // namespace sonde
