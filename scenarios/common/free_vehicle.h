#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "sonde/scenarios/common/site_sensors.h"
#include "sonde/scenarios/common/travel.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// A vehicle that goes from anywhere to any site, even the one it is at. It stores no moves.
class FreeVehicle final : public Vehicle {
 public:
  FreeVehicle(std::size_t sites, Travel travel, SiteSensors sensors)
      : sites_(sites), travel_(std::move(travel)), sensors_(std::move(sensors)) {}

  [[nodiscard]] std::span<const Move> moves(const VehicleState& state, Arena& arena) const override;
  [[nodiscard]] Move dearest() const override;

 private:
  std::size_t sites_;
  Travel travel_;
  SiteSensors sensors_;
};

}  // namespace sonde
