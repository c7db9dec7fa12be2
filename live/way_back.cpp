#include "sonde/live/way_back.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>
#include <utility>

#include "sonde/live/detours.h"
#include "sonde/sim/mission/way_home.h"

namespace sonde {
namespace {

/// By Dijkstra's method. `moves_from(state, arena)` lists the moves. Empty if there is no way.
template <class Moves>
std::vector<Place> least_risky_way(const Scenario& scenario, const VehicleState& start,
                                   Moves moves_from) {
  struct Reached {
    std::pair<double, std::size_t> cost{std::numeric_limits<double>::infinity(), 0};
    VehicleState state;
    Place before{};
  };
  std::vector<Reached> reached(scenario.places.size());
  reached[index(start.place)] = {{0, 0}, start};
  std::set open{std::pair(reached[index(start.place)].cost, start.place)};
  Arena arena;
  while (!open.empty() && open.begin()->second != scenario.home->base()) {
    const Arena::Scope scope(arena);
    const auto [cost, place] = open.extract(open.begin()).value();
    VehicleState state = reached[index(place)].state;
    const std::span<const Move> moves = moves_from(state, arena);
    state.moves_left = std::max(state.moves_left, 1U);
    for (const Move& move : moves) {
      Reached& next = reached[index(move.to)];
      if (const std::pair through(cost.first + move.risk, cost.second + 1); through < next.cost) {
        open.erase({next.cost, move.to});
        next = {through, state.after(move), place};
        open.emplace(through, move.to);
      }
    }
  }
  std::vector<Place> way;
  for (Place at = scenario.home->base(); !open.empty() && at != start.place;
       at = reached[index(at)].before) {
    way.push_back(at);
  }
  std::ranges::reverse(way);
  return way;
}

}  // namespace

double WayBack::risk() const {
  return std::accumulate(moves.begin(), moves.end(), 0.0,
                         [](double sum, const Move& move) { return sum + move.risk; });
}

std::vector<Place> WayBack::places() const {
  std::vector<Place> places(moves.size());
  std::ranges::transform(moves, places.begin(), &Move::to);
  return places;
}

WayBack safest_way_home(const Scenario& scenario, VehicleState state, Arena& arena) {
  WayBack way;
  if (state.place == scenario.home->base()) {
    return way;
  }
  std::vector<Place> places = least_risky_way(
      scenario, state,
      [&](const VehicleState& at, Arena& in) { return scenario.vehicle->moves(at, in); });
  if (places.empty()) {
    places = least_risky_way(scenario, state, [&](const VehicleState& at, Arena& in) {
      return unlimited_moves(scenario, at, in);
    });
    way.fault = places.empty() ? "The study's vehicle has no way from here to the base."
                               : "No way to the base fits the moves and budgets that are left.";
  }
  for (const Place place : places) {
    way.moves.push_back(*move_among(unlimited_moves(scenario, state, arena), place));
    state.moves_left = std::max(state.moves_left, 1U);
    state = state.after(way.moves.back());
  }
  return way;
}

}  // namespace sonde
