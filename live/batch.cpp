#include "sonde/live/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "sonde/live/batch_curve.h"
#include "sonde/live/batch_order.h"
#include "sonde/live/offered_moves.h"
#include "sonde/live/way_back.h"
#include "sonde/sim/mission/play.h"
#include "sonde/sim/mission/way_home.h"
#include "sonde/sim/query/joined_probes.h"
#include "sonde/sim/risk/risk_gate.h"

namespace sonde {
namespace {

/// A vehicle whose last so many moves are hidden from a planner.
class ShortOfMoves final : public Vehicle {
 public:
  ShortOfMoves(std::shared_ptr<const Vehicle> whole, std::uint32_t hidden)
      : whole_(std::move(whole)), hidden_(hidden) {}

  [[nodiscard]] VehicleState shown(VehicleState state) const {
    state.moves_left -= hidden_;
    return state;
  }

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state,
                                            Arena& arena) const override {
    VehicleState real = state;
    real.moves_left += hidden_;
    return state.moves_left == 0 ? std::span<const Move>() : whole_->moves(real, arena);
  }
  [[nodiscard]] Move dearest() const override { return whole_->dearest(); }
  [[nodiscard]] bool steady() const override { return whole_->steady(); }

 private:
  std::shared_ptr<const Vehicle> whole_;
  std::uint32_t hidden_;
};

/// `states` and `counts` have an entry for the start, and one after each dive.
struct BatchDraft {
  std::vector<BatchDive> dives;
  std::vector<VehicleState> states;
  std::vector<std::size_t> counts;  ///< Of the probes read by then.
  std::vector<Probe> probes;
};

class BatchChooser {
 public:
  BatchChooser(const Problem& problem, const Situation& now, std::uint32_t dives)
      : whole_(problem),
        now_(now),
        gate_(gate_of(problem)),
        short_(problem),
        vehicle_(std::make_shared<const ShortOfMoves>(problem.scenario->vehicle,
                                                      now.state.moves_left - dives)) {
    auto scenario = std::make_shared<Scenario>(*problem.scenario);
    scenario->vehicle = vehicle_;
    scenario->start = vehicle_->shown(now.state);
    if (gate_) {
      short_.risk->finish = std::make_shared<const SafestFinish>(vehicle_, scenario->start);
    }
    short_.scenario = std::move(scenario);
    short_.query = over_all_outcomes(problem.query);
    short_.query.objective.until.reset();
    for (const auto& [probe, value] : now.readings) {
      if (!value || probe.noise.exact()) {
        spent_.push_back(probe);
      }
    }
  }

  /// Asks the planner for one move after another, with the readings of those before still awaited.
  /// Its later searches are thus spent on fewer and fewer moves.
  [[nodiscard]] BatchDraft draft(const PlannerKind& kind, Key key) {
    const auto planner = kind.make(Options(kind.options, Value::Map{}), short_).factory();
    std::optional<Evaluator> crediting;
    if (gate_) {
      crediting.emplace(now_.belief, short_.query, now_.readings, Sampling{.worlds = 4096},
                        key.child(0));
    }
    BatchDraft draft;
    extend(draft, now_.state, now_.awaited);
    for (double credit = now_.credit; vehicle_->shown(draft.states.back()).moves_left > 0;) {
      const Arena::Scope scope(arena_);
      const VehicleState state = draft.states.back();
      const auto view = [&] {
        return Viewpoint{.evaluator = *crediting,
                         .outlook = Outlook::now,
                         .unseen = draft.probes,
                         .lost = spent_};
      };
      const std::span<const Move> moves = draft.states.size() == 1
                                              ? now_.vehicle.moves(state, arena_)
                                          : gate_ ? gate_->admit_from(view(), state, credit, arena_)
                                                  : whole_.scenario->vehicle->moves(state, arena_);
      const Move* move = choose(*planner, draft, moves, credit, key.child(draft.states.size()));
      if (move == nullptr) {
        break;
      }
      credit = gate_ ? gate_->credit_after(state, credit, *move, view(), arena_) : credit;
      add(draft, {state.after(*move), {move->probes.begin(), move->probes.end()}});
    }
    return draft;
  }

  /// With less transit, if the order cannot matter to the score.
  [[nodiscard]] BatchDraft shortened(BatchDraft draft) {
    const Scenario& scenario = *whole_.scenario;
    if (scenario.vehicle->dearest().risk > 0 || whole_.query.objective.until) {
      return draft;
    }
    // The way home from the same last stop is no longer.
    if (auto dives =
            shorter_order(*scenario.vehicle, now_.state, draft.dives, scenario.home != nullptr)) {
      draft = {};
      extend(draft, now_.state, now_.awaited);
      for (BatchDive& dive : *dives) {
        add(draft, std::move(dive));
      }
    }
    return draft;
  }

  /// Of the draft's first so many probes.
  [[nodiscard]] std::vector<RouteScore> scores(const BatchDraft& draft,
                                               std::span<const std::size_t> counts, Key key) const {
    return score_route_so_far(now_.belief, short_.query, now_.readings, draft.probes, counts, key);
  }

  /// What it is worth, when a vehicle that is lost keeps its score so far.
  [[nodiscard]] double worth(const BatchDraft& draft, Key key) const {
    const bool risky = draft.states.back().risk > now_.state.risk;
    const std::vector<RouteScore> curve =
        scores(draft, std::span(draft.counts).last(risky ? draft.counts.size() : 1), key);
    double worth = curve.front().objective;
    for (std::size_t at = 1; at < curve.size(); ++at) {
      const double survives = std::max(0.0, 1 - (draft.states[at].risk - now_.state.risk));
      worth += survives * (curve[at].objective - curve[at - 1].objective);
    }
    return worth;
  }

  /// Whether the bound admits a route that ends here, by scores that did not choose it.
  [[nodiscard]] bool admits(const VehicleState& end, const RouteScore& first,
                            const RouteScore& last) {
    if (!gate_) {
      return true;
    }
    const double reward = last.objective - 2 * std::hypot(first.se, last.se) +
                          (gate_->earns_credit() ? now_.credit - first.objective : 0);
    return gate_->allows(gate_->least_risk(end, arena_), std::max(now_.credit, reward));
  }

  /// Room was kept for the safest finish. Where budgets are tight, that may be the safer way.
  [[nodiscard]] WayBack way_home(VehicleState state) {
    const Scenario& scenario = *whole_.scenario;
    if (!scenario.home) {
      return {};
    }
    WayBack safest = safest_way_home(scenario, state, arena_);
    WayBack finish;
    while (gate_ && state.place != scenario.home->base()) {
      const Move* move = gate_->safest_move(state, arena_);
      if (move == nullptr) {
        return safest;
      }
      finish.moves.push_back(*move);
      state = state.after(*move);
    }
    return gate_ && (finish.risk() < safest.risk() || !safest.fault.empty()) ? finish : safest;
  }

 private:
  /// One of `moves`, or null to stop.
  const Move* choose(Planner& planner, const BatchDraft& draft, std::span<const Move> moves,
                     double credit, Key key) const {
    if (moves.empty()) {
      return nullptr;
    }
    const VehicleState state = vehicle_->shown(draft.states.back());
    const OfferedMoves offered(vehicle_, state, moves);
    const Decision decision = planner.decide({.belief = now_.belief,
                                              .query = short_.query,
                                              .vehicle = offered,
                                              .state = state,
                                              .readings = now_.readings,
                                              .credit = credit,
                                              .awaited = draft.probes,
                                              .interrupt = now_.interrupt},
                                             key);
    const auto move = decision.route.empty()
                          ? moves.end()
                          : std::ranges::find(moves, decision.route.front(), &Move::to);
    return move == moves.end() ? nullptr : &*move;
  }

  void add(BatchDraft& draft, BatchDive dive) {
    extend(draft, dive.end, dive.probes);
    draft.dives.push_back(std::move(dive));
  }

  void extend(BatchDraft& draft, const VehicleState& state, std::span<const Probe> probes) {
    const Arena::Scope scope(arena_);
    const std::span<const Probe> all =
        joined_probes(Outlook::now, draft.probes, probes, spent_, arena_);
    draft.probes.assign(all.begin(), all.end());
    draft.counts.push_back(all.size());
    draft.states.push_back(state);
  }

  const Problem& whole_;
  const Situation& now_;
  std::optional<RiskGate> gate_;  ///< Of the whole mission, which may go on after the batch.
  Problem short_;                 ///< A mission from here to the batch's end.
  std::shared_ptr<const ShortOfMoves> vehicle_;
  std::vector<Probe> spent_;  ///< These can show nothing more.
  Arena arena_;
};

}  // namespace

std::vector<Place> Batch::route() const {
  std::vector<Place> places;
  for (const Stop& stop : std::span(stops).subspan(1)) {
    places.push_back(stop.place);
  }
  places.insert(places.end(), way_home.begin(), way_home.end());
  return places;
}

Batch choose_batch(LiveMission& mission, std::size_t vehicle, std::uint32_t dives,
                   const Registry& registry) {
  const Advice standing = mission.standing(vehicle);
  if (standing.reason == Reason::lost || standing.reason == Reason::underway) {
    throw InputError({"--batch"}, standing.reason == Reason::lost
                                      ? "the vehicle was lost"
                                      : "the vehicle is underway; log its arrival first");
  }
  const Problem& problem = mission.problem(vehicle);
  const Situation situation = mission.situation(vehicle);
  const Key key = key_for(Purpose::snapshots, mission.setup().run).child(0);
  if (const std::uint32_t left = situation.state.moves_left; dives > left) {
    const std::uint32_t all = problem.scenario->start.moves_left;
    throw InputError({"--batch"},
                     fmt::format("a dive is a move, and the mission has {} of its {} left. To plan "
                                 "{}, allow more: --set scenario.moves={}",
                                 left, all, dives, std::uint64_t{all} - left + dives));
  }
  BatchChooser chooser(problem, situation, standing.reason == Reason::risk ? 0 : dives);
  BatchDraft best = chooser.draft(registry.planners.find("greedy"), key.child(0));
  BatchDraft searched = chooser.draft(registry.planners.find("qdas"), key.child(1));
  if (searched.probes != best.probes &&
      chooser.worth(searched, key.child(2)) > chooser.worth(best, key.child(2)) + 1e-12) {
    best = std::move(searched);
  }
  best = chooser.shortened(std::move(best));
  std::vector<RouteScore> curve = chooser.scores(best, best.counts, key.child(3));
  if (!problem.query.of->uses_visited()) {  // Then no reading lowers the expected score.
    level_chance_falls(curve);
  }
  std::size_t kept = curve.size() - 1;
  while (kept > 0 && !chooser.admits(best.states[kept], curve.front(), curve[kept])) {
    --kept;
  }
  const WayBack way = chooser.way_home(best.states[kept]);
  Batch batch{.way_home = way.places(),
              .final_risk = best.states[kept].risk + way.risk(),
              .asked = dives,
              .earlier_query = earlier_query_words(standing),
              .warnings = standing.warnings};
  if (!way.fault.empty()) {
    batch.warnings.push_back(way.fault);
  }
  for (std::size_t at = 0; at <= kept; ++at) {
    const VehicleState& state = best.states[at];
    batch.stops.push_back({state.place, curve[at], state.risk, state.distance_m});
  }
  return batch;
}

}  // namespace sonde
