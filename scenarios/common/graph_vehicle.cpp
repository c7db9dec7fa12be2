#include "sonde/scenarios/common/graph_vehicle.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sonde {

GraphVehicle::GraphVehicle(std::size_t places, std::vector<Arc> arcs) : first_(places + 1) {
  const auto ends = [](const Arc& arc) { return std::pair(arc.from, arc.to); };
  std::ranges::stable_sort(arcs, {}, ends);
  for (const Arc& arc : arcs) {
    if (arc.probe) {
      probes_.push_back(*arc.probe);
    }
  }
  std::span<const Probe> unused = probes_;
  for (auto arc = arcs.begin(); arc != arcs.end();) {
    const auto [from, to] = ends(*arc);
    Move move{.to = to};
    std::size_t probes = 0;
    for (; arc != arcs.end() && ends(*arc) == std::pair(from, to); ++arc) {
      for (Move* raised : {&move, &dearest_}) {
        raised->duration_s = std::max(raised->duration_s, arc->duration_s);
        raised->energy_j = std::max(raised->energy_j, arc->energy_j);
        raised->distance_m = std::max(raised->distance_m, arc->distance_m);
        raised->risk = std::max(raised->risk, arc->risk);
      }
      probes += arc->probe ? 1 : 0;
    }
    move.probes = unused.first(probes);
    moves_.push_back(move);
    unused = unused.subspan(probes);
    ++first_[index(from) + 1];
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
}

std::span<const Move> GraphVehicle::moves(const VehicleState& state, Arena& /*arena*/) const {
  if (state.moves_left == 0) {
    return {};
  }
  const std::size_t place = index(state.place);
  return std::span(moves_).subspan(first_[place], first_[place + 1] - first_[place]);
}

}  // namespace sonde
