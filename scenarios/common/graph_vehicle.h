#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// A vehicle whose moves depend only on where it stands, so all are stored.
class GraphVehicle final : public Vehicle {
 public:
  /// A one-way move.
  struct Arc {
    Place from{};
    Place to{};
    double duration_s = 0;
    std::optional<Probe> probe;
    double energy_j = 0;
    double risk = 0;
    double distance_m = 0;
  };

  /// Arcs with the same ends become one move, which takes all their probes in the order given
  /// and costs as much as the dearest. Moves are ordered by the place that they reach.
  GraphVehicle(std::size_t places, std::vector<Arc> arcs);
  GraphVehicle(const GraphVehicle&) = delete;
  GraphVehicle& operator=(const GraphVehicle&) = delete;

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state, Arena& arena) const override;
  [[nodiscard]] Move dearest() const override { return dearest_; }

 private:
  Move dearest_;
  std::vector<Probe> probes_;
  std::vector<Move> moves_;         ///< These point into `probes_`.
  std::vector<std::size_t> first_;  ///< Each place's first move, and then the end.
};

}  // namespace sonde
