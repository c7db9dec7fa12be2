#include "sonde/scenarios/common/node_vehicle.h"

#include <algorithm>

namespace sonde {

NodeVehicle::NodeVehicle(std::size_t nodes, std::size_t attributes, Noise noise)
    : probes_(nodes * attributes), to_each_(nodes) {
  for (std::uint32_t node = 0; node < nodes; ++node) {
    const std::span<Probe> probes = std::span(probes_).subspan(node * attributes, attributes);
    for (std::uint32_t attribute = 0; attribute < attributes; ++attribute) {
      probes[attribute] = {Attribute{attribute}, Site{node}, noise};
    }
    to_each_[node] = {.to = Place{node}, .duration_s = 1, .probes = probes};
  }
}

NodeVehicle::NodeVehicle(std::size_t nodes, std::size_t attributes, std::span<const SiteEdge> edges)
    : NodeVehicle(nodes, attributes) {
  neighbours_.resize(nodes);
  for (const SiteEdge& edge : edges) {
    neighbours_[edge.from].push_back(Place{edge.to});
    neighbours_[edge.to].push_back(Place{edge.from});
  }
  std::ranges::for_each(neighbours_, std::ranges::sort);
}

std::span<const Move> NodeVehicle::moves(const VehicleState& state, Arena& arena) const {
  if (state.moves_left == 0) {
    return {};
  }
  if (index(state.place) >= neighbours_.size()) {
    return to_each_;
  }
  const std::vector<Place>& places = neighbours_[index(state.place)];
  const std::span<Move> moves = arena.take<Move>(places.size());
  std::ranges::transform(places, moves.begin(), [&](Place to) { return to_each_[index(to)]; });
  return moves;
}

}  // namespace sonde
