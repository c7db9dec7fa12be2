#include "sonde/live/timed_planner.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <utility>

#include "sonde/live/offered_moves.h"
#include "sonde/sim/mission/budget.h"

namespace sonde {
namespace {

/// A situation that stays as it is while the mission moves on.
class KeptSituation {
 public:
  KeptSituation(const Situation& situation, const Problem& problem, Arena& scratch)
      : belief_(situation.belief.shared_from_this()),
        vehicle_(problem.scenario->vehicle, situation.state,
                 situation.vehicle.moves(situation.state, scratch)),
        readings_(situation.readings.begin(), situation.readings.end()),
        awaited_(situation.awaited.begin(), situation.awaited.end()),
        kept_{.belief = *belief_,
              .query = problem.query,
              .vehicle = vehicle_,
              .state = situation.state,
              .readings = readings_,
              .score = situation.score,
              .credit = situation.credit,
              .awaited = awaited_,
              .role = situation.role} {}

  [[nodiscard]] Situation with(const std::atomic<bool>& interrupt) const {
    Situation situation = kept_;
    situation.interrupt = &interrupt;
    return situation;
  }

 private:
  std::shared_ptr<const Belief> belief_;
  OfferedMoves vehicle_;
  std::vector<Reading> readings_;
  std::vector<Probe> awaited_;
  Situation kept_;
};

Errand<Decision>::Job search_job(PlannerFactory make, std::shared_ptr<const KeptSituation> kept,
                                 Key key, Moment end) {
  return [make = std::move(make), kept = std::move(kept), key, end,
          planner = std::shared_ptr<Planner>()](const std::atomic<bool>& abandoned) mutable {
    const Hurry hurry(end);
    planner = make();
    return planner->decide(kept->with(abandoned), key);
  };
}

}  // namespace

const Move& safest_of(std::span<const Move> moves, std::span<const Reading> readings) {
  std::set<Site> read;
  for (const Reading& reading : readings) {
    read.insert(reading.probe.site);
  }
  const auto was_read = [&](const Probe& probe) { return read.contains(probe.site); };
  const auto rank = [&](const Move& move) {
    return std::tuple(move.risk, std::ranges::all_of(move.probes, was_read), move.distance_m);
  };
  const Move* safest = &moves.front();
  auto best = rank(*safest);
  for (const Move& move : moves) {
    // A large map has so many moves that most must be passed over without a look at their sites.
    if (std::tuple(move.risk, false, move.distance_m) < best && rank(move) < best) {
      safest = &move;
      best = rank(move);
    }
  }
  return *safest;
}

TimedPlanner::TimedPlanner(const NamedPlanner& planner, const Operation& operation,
                           const Registry& registry)
    : planner_(planner),
      operation_(operation),
      registry_(registry),
      as_given_(planner_.make()->flown_as_given()) {}

std::string_view TimedPlanner::take_source() {
  constexpr std::array<std::string_view, 5> names{"planner", "hurried", "quick", "last route",
                                                  "safest"};
  return names.at(static_cast<std::size_t>(std::exchange(source_, Source::planner)));
}

PlannerFactory TimedPlanner::quick_planner() {
  return [this, problem = problem_] {
    if (!quick_planners_.contains(problem)) {
      const PlannerKind& greedy = registry_.planners.find("greedy");
      const Value few = Value::Map{{"worlds", std::int64_t{128}}, {"outcomes", std::int64_t{16}}};
      quick_planners_[problem] = greedy.make(Options(greedy.options, few), *problem).factory;
    }
    return quick_planners_[problem]();
  };
}

Decision TimedPlanner::without_search(const Situation& situation) {
  Arena arena;
  const std::span<const Move> moves = situation.vehicle.moves(situation.state, arena);
  const std::size_t made = moves_left_ - situation.state.moves_left;
  if (routed_ == problem_ && made < route_.size() &&
      (made == 0 || route_[made - 1] == situation.state.place) &&
      std::ranges::count(moves, route_[made], &Move::to) > 0) {
    source_ = Source::last_route;
    return {.route = {route_.begin() + static_cast<std::ptrdiff_t>(made), route_.end()}};
  }
  source_ = Source::safest;
  return {.route = {safest_of(moves, situation.readings).to}};
}

// Searches are told to end early, since they look at the clock only between rollouts.
Decision TimedPlanner::decide(const Situation& situation, Key key) {
  if (as_given_) {
    return planner_.make()->decide(situation, key);
  }
  const std::size_t vehicles = operation_.vehicles();
  problem_ = &operation_.phases[situation.role / vehicles].vehicles[situation.role % vehicles];
  const auto at = [end = end_.load(), now = Moment::clock::now()](int percent) {
    return now + (end - now) / 100 * percent;
  };
  Arena arena;
  const auto kept = std::make_shared<const KeptSituation>(situation, *problem_, arena);
  const Errand<Decision>::Job search = search_job(planner_.make, kept, key, at(80));
  const bool started = search_.start(search, at(0));
  Decision fallback = without_search(situation);

  std::optional<Decision> found = search_.result(at(10));
  if (!found) {
    quick_.start(search_job(quick_planner(), kept, key, at(60)), at(10));
    if (!started) {
      search_.start(search, at(60));
    }
    found = search_.result(at(100));
  }
  if (found) {
    source_ = planner_.seconds || Moment::clock::now() < at(80) ? Source::planner : Source::hurried;
    route_ = found->route;
    moves_left_ = situation.state.moves_left;
    routed_ = problem_;
  } else {
    try {
      found = quick_.result(at(100));
      source_ = found ? Source::quick : source_;
    } catch (const InputError&) {
      found.reset();  // There is no `greedy` for this problem.
    }
  }
  search_.abandon();
  quick_.abandon();
  return found ? *std::move(found) : fallback;
}

}  // namespace sonde
