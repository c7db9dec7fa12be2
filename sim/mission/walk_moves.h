#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// Calls `visit(from, move)` for the moves within reach of `start`, nearest first, until it returns
/// false. It leaves each place once. Since the moves of a vehicle that is not steady may open
/// later, up to `returns` times in all it leaves a place again, having reached it in more moves.
/// Returns the states reached, nearest first.
template <class Visit>
std::vector<VehicleState> walk_moves(const Vehicle& vehicle, const VehicleState& start,
                                     std::size_t places, Visit visit, std::size_t returns = 0) {
  constexpr std::uint32_t never = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> met(places, never);  // The moves left when each was last reached.
  std::vector<VehicleState> queue{start};
  met[index(start.place)] = start.moves_left;
  Arena arena;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Arena::Scope scope(arena);
    const VehicleState state = queue[next];
    for (const Move& move : vehicle.moves(state, arena)) {
      if (!visit(state.place, move)) {
        return queue;
      }
      std::uint32_t& left = met[index(move.to)];
      if (left == never || (returns > 0 && left >= state.moves_left)) {
        returns -= left == never ? 0 : 1;
        left = state.moves_left - 1;
        queue.push_back(state.after(move));
      }
    }
  }
  return queue;
}

}  // namespace sonde
