#include "sonde/scenarios/survey/range_vehicle.h"

#include <algorithm>
#include <numeric>

namespace sonde {

RangeVehicle::RangeVehicle(std::vector<std::pair<Place, Place>> near, Travel travel,
                           SiteSensors sensors)
    : travel_(std::move(travel)),
      sensors_(std::move(sensors)),
      first_(travel_.positions.size() + 2) {
  const auto sites = static_cast<std::uint32_t>(travel_.positions.size());
  for (std::uint32_t site = 0; site < sites; ++site) {
    near.emplace_back(Place{site}, Place{site});
    near.emplace_back(Place{sites}, Place{site});
  }
  std::ranges::stable_sort(near);
  ends_.reserve(near.size());
  for (const auto& [from, to] : near) {
    ends_.push_back(to);
    ++first_[index(from) + 1];
    if (const Move move = travel_.move(from, to); move.distance_m >= dearest_.distance_m) {
      dearest_ = move;
    }
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
}

std::span<const Move> RangeVehicle::moves(const VehicleState& state, Arena& arena) const {
  const std::size_t from = std::min(index(state.place), travel_.positions.size());
  const std::span<Move> moves =
      arena.take<Move>(state.moves_left == 0 ? 0 : first_[from + 1] - first_[from]);
  for (std::size_t at = first_[from]; Move & move : moves) {
    move = travel_.move(state.place, ends_[at++]);
    move.probes = sensors_.at(move.to);
  }
  return moves;
}

}  // namespace sonde
