#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sonde/sim/mission/vehicle.h"
#include "sonde/sim/world/site_graph.h"

namespace sonde {

/// Goes to a node in one second, and reads all its attributes. The nodes are the first places.
/// From any other place, it may go to any node.
class NodeVehicle final : public Vehicle {
 public:
  /// It goes from any node to any, even the same.
  NodeVehicle(std::size_t nodes, std::size_t attributes, Noise noise = {});
  /// It goes from a node only to its neighbours.
  NodeVehicle(std::size_t nodes, std::size_t attributes, std::span<const SiteEdge> edges);
  NodeVehicle(const NodeVehicle&) = delete;
  NodeVehicle& operator=(const NodeVehicle&) = delete;

  /// It may still go there.
  void read_nothing_at(Site node) { to_each_[index(node)].probes = {}; }

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state, Arena& arena) const override;
  [[nodiscard]] Move dearest() const override { return {.duration_s = 1}; }

 private:
  std::vector<Probe> probes_;
  std::vector<Move> to_each_;                   ///< These point into `probes_`.
  std::vector<std::vector<Place>> neighbours_;  ///< Empty unless it keeps to edges.
};

}  // namespace sonde
