#include "sonde/scenarios/common/free_vehicle.h"

#include <algorithm>

namespace sonde {

std::span<const Move> FreeVehicle::moves(const VehicleState& state, Arena& arena) const {
  const std::span<Move> moves = arena.take<Move>(state.moves_left == 0 ? 0 : sites_);
  for (std::uint32_t site = 0; site < moves.size(); ++site) {
    moves[site] = travel_.move(state.place, Place{site});
    moves[site].probes = sensors_.at(Place{site});
  }
  return moves;
}

// Across the box that holds all the sites.
Move FreeVehicle::dearest() const {
  if (travel_.positions.empty()) {
    return travel_.move(Place{}, Place{});
  }
  const auto [west, east] = std::ranges::minmax(travel_.positions, {}, &Point::x);
  const auto [south, north] = std::ranges::minmax(travel_.positions, {}, &Point::y);
  return travel_.move({west.x, south.y}, {east.x, north.y}, Place{});
}

}  // namespace sonde
