#include "sonde/scenarios/seep_field/dive_vehicle.h"

#include <algorithm>

namespace sonde {

std::span<const Move> DiveVehicle::moves(const VehicleState& state, Arena& arena) const {
  const std::uint32_t closed = state.condition & ~cluster_at(state.place);
  const std::span<const Move> all = free_.moves(state, arena);
  const std::span<Move> open = arena.take<Move>(all.size());
  std::size_t count = 0;
  for (const Move& move : all) {
    if (const Dive& dive = dives_[index(move.to)]; (dive.cluster & closed) == 0) {
      Move& kept = open[count++] = move;
      kept.condition = state.condition | dive.cluster;
      kept.risk = dive.risk;
    }
  }
  return open.first(count);
}

Move DiveVehicle::dearest() const {
  Move move = free_.dearest();
  move.risk = std::ranges::max(dives_, {}, &Dive::risk).risk;
  return move;
}

bool DiveVehicle::steady() const {
  return std::ranges::all_of(dives_, [](const Dive& dive) { return dive.cluster == 0; });
}

}  // namespace sonde
