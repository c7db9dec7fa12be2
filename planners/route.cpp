#include "sonde/planners/route.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "sonde/planners/route_warning.h"

namespace sonde {
namespace {

class FixedRoute final : public Planner {
 public:
  FixedRoute(std::vector<Place> route, std::uint32_t moves)
      : route_(std::move(route)), moves_(moves) {}

  Decision decide(const Situation& situation, Key /*key*/) override {
    const std::size_t made = moves_ - situation.state.moves_left;
    return made < route_.size() ? Decision{.route = {route_[made]}} : Decision{};
  }

  [[nodiscard]] bool flown_as_given() const override { return true; }

 private:
  std::vector<Place> route_;
  std::uint32_t moves_;  ///< In a whole mission.
};

std::string impossible(const Scenario& scenario, const RouteDraft& draft, Place to,
                       std::span<const Move> moves) {
  const Names& places = scenario.places;
  const Place from = draft.state().place;
  std::vector<std::string> reachable;
  for (const Move& move : moves) {
    reachable.push_back(places[index(move.to)]);
  }
  return fmt::format("move {} of the route, from {} to {}, is not possible; {}",
                     draft.route().size() + 1, in_quotes(places[index(from)]),
                     in_quotes(places[index(to)]),
                     draft.route().empty() && to == from ? "list only the places after the start"
                     : moves.empty()                     ? "no move leaves there"
                                     : "from there the vehicle can reach " + listed(reachable));
}

}  // namespace

FollowedRoute follow_route(const Problem& problem, std::span<const std::string> ids,
                           const Location& where) {
  const Scenario& scenario = *problem.scenario;
  const std::size_t length = std::max<std::size_t>(ids.size(), scenario.start.moves_left);
  if (scenario.motion_with && length > scenario.start.moves_left) {
    // Such a vehicle's errors, and so its risks, depend on how many moves it has made.
    throw InputError(where, fmt::format("the route has {} moves, and the mission only {}", length,
                                        scenario.start.moves_left));
  }
  RouteDraft draft(problem);
  std::vector<RouteLeg> legs;
  Arena arena;
  for (const std::string& id : ids) {
    const Arena::Scope scope(arena);
    const Place to{scenario.places.index(id, where)};
    VehicleState state = draft.state();
    state.moves_left = static_cast<std::uint32_t>(length - legs.size());
    const std::span<const Move> moves = scenario.vehicle->moves(state, arena);
    const auto move = std::ranges::find(moves, to, &Move::to);
    if (move == moves.end()) {
      if (std::ranges::count(scenario.vehicle->unrationed().moves(state, arena), to, &Move::to) >
          0) {
        throw InputError(
            where,
            fmt::format("move {} of the route, to {}, {}", legs.size() + 1, in_quotes(id),
                        scenario.home
                            ? "leaves no way to the base within the mission's moves and budgets"
                            : "goes over a budget of the mission"));
      }
      throw InputError(where, impossible(scenario, draft, to, moves));
    }
    draft.extend(*move);
    legs.push_back({state.place, to, move->risk, draft.probes().size()});
  }
  return {std::move(draft), std::move(legs)};
}

std::optional<std::vector<std::string>> only_route(const Problem& problem) {
  const Scenario& scenario = *problem.scenario;
  std::vector<std::string> ids;
  Arena arena;
  for (VehicleState state = scenario.start;;) {
    const std::span<const Move> moves = scenario.vehicle->moves(state, arena);
    if (moves.size() != 1) {
      return moves.empty() ? std::optional(ids) : std::nullopt;
    }
    state = state.after(moves.front());
    ids.push_back(scenario.places[index(state.place)]);
  }
}

PlannerKind route_planner() {
  return {
      .name = "route",
      .help = "a fixed list of places, whatever is read on the way",
      .options = {{.name = "route",
                   .type = OptionType::texts,
                   .help = "the places to go to, after the start; the mission ends with the list. "
                           "Left out, the scenario's `waypoints`"}},
      .make = [](const Options& options, const Problem& problem) {
        const auto ids = options.has("route") ? options.texts("route") : only_route(problem);
        if (!ids) {
          options.fail("route",
                       "'route' is missing: list the places to go to, or give the scenario a file "
                       "of 'waypoints'");
        }
        const auto [draft, legs] = follow_route(problem, *ids, options.where("route"));
        PlannerSetup setup([route = draft.route(), moves = problem.scenario->start.moves_left] {
          return std::make_unique<FixedRoute>(route, moves);
        });
        setup.warning = route_warning(problem, legs, draft.probes());
        return setup;
      }};
}

}  // namespace sonde
