#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "sonde/scenarios/common/site_sensors.h"
#include "sonde/scenarios/common/travel.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// A vehicle that stays at its site or goes to one nearby. From any other place it goes to any
/// site. It stores only where each move ends, so that a large map takes little memory.
class RangeVehicle final : public Vehicle {
 public:
  /// `near` are the moves between different sites. `travel` has the position of every site.
  RangeVehicle(std::vector<std::pair<Place, Place>> near, Travel travel, SiteSensors sensors);

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state, Arena& arena) const override;
  [[nodiscard]] Move dearest() const override { return dearest_; }

 private:
  Travel travel_;
  SiteSensors sensors_;
  std::vector<Place> ends_;         ///< Of the moves from each site, and then from elsewhere.
  std::vector<std::size_t> first_;  ///< Where each of those lists starts.
  Move dearest_;
};

}  // namespace sonde
