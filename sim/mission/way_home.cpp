#include "sonde/sim/mission/way_home.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "sonde/sim/mission/walk_moves.h"

namespace sonde {
namespace {

/// For each place within reach, the state after the fewest moves that lead there. Nearest first.
std::vector<VehicleState> first_arrivals(const Scenario& scenario, const Location& where) {
  std::size_t listed = 0;
  const auto count = [&](Place /*from*/, const Move& /*move*/) {
    if (++listed > WayHome::most_moves) {
      throw InputError(where, fmt::format("a way back is found only among up to {} possible moves; "
                                          "give the vehicle a shorter 'range'",
                                          WayHome::most_moves));
    }
    return true;
  };
  return walk_moves(*scenario.vehicle, scenario.start, scenario.places.size(), count);
}

}  // namespace

WayHome::WayHome(const Scenario& scenario, Place base, const Allowance& allowance,
                 const Location& where)
    : vehicle_(scenario.vehicle), base_(base), allowance_(allowance) {
  const std::vector<VehicleState> reached = first_arrivals(scenario, where);
  trees_.push_back(grow(reached, scenario.places.size(), nullptr));
  for (const auto& [most, cost] :
       {std::pair(allowance.time_s, &Way::time_s), std::pair(allowance.energy_j, &Way::energy_j),
        std::pair(allowance.distance_m, &Way::distance_m)}) {
    if (most < Allowance::unlimited) {
      if (Tree tree = grow(reached, scenario.places.size(), cost); tree != trees_.back()) {
        trees_.push_back(std::move(tree));
      }
    }
  }
}

// Bellman-Ford, which needs no list of the moves into each place.
WayHome::Tree WayHome::grow(std::span<const VehicleState> reached, std::size_t places,
                            double Way::*cost) const {
  const auto rank = [cost](const Way& way) {
    return std::tuple(!way.found(), cost == nullptr ? 0 : way.*cost, way.moves, way.time_s);
  };
  Tree tree(places);
  tree[index(base_)] = {.moves = 0, .next = base_};
  Arena arena;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const VehicleState& state : reached) {
      if (state.place == base_) {
        continue;
      }
      const Arena::Scope scope(arena);
      Way best;
      for (const Move& move : vehicle_->moves(state, arena)) {
        if (const Way& rest = tree[index(move.to)]; rest.found() && move.to != state.place) {
          const Way way{.moves = rest.moves + 1,
                        .next = move.to,
                        .time_s = rest.time_s + move.duration_s,
                        .energy_j = rest.energy_j + move.energy_j,
                        .distance_m = rest.distance_m + move.distance_m};
          best = std::ranges::min(best, way, {}, rank);
        }
      }
      changed |= std::exchange(tree[index(state.place)], best) != best;
    }
  }
  return tree;
}

bool WayHome::open_from(const VehicleState& state, Arena& scratch) const {
  return std::ranges::any_of(trees_, [&](const Tree& tree) { return fits(tree, state, scratch); });
}

bool WayHome::fits(const Tree& tree, VehicleState state, Arena& scratch) const {
  const Way& way = tree[index(state.place)];
  if (way.moves > state.moves_left) {
    return false;
  }
  if (vehicle_->steady()) {
    return allowance_.covers({.moves_left = state.moves_left,
                              .time_s = state.time_s + way.time_s,
                              .energy_j = state.energy_j + way.energy_j,
                              .distance_m = state.distance_m + way.distance_m});
  }
  while (state.place != base_) {
    const Arena::Scope scope(scratch);
    const std::span<const Move> moves = vehicle_->moves(state, scratch);
    const auto move = std::ranges::find(moves, tree[index(state.place)].next, &Move::to);
    if (move == moves.end()) {
      return false;
    }
    state = state.after(*move);
  }
  return allowance_.covers(state);
}

}  // namespace sonde
