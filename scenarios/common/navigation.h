#pragma once

#include <cstdint>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/scenarios/common/vehicle_errors.h"

namespace sonde {

/// The settings of a vehicle in continuous space. In metres and seconds.
struct Navigation {
  std::uint32_t moves = 20;
  double step = 50;
  double speed = 1;
  double clearance = 0;
  double keel_clearance = 0;
  bool whole_legs = true;  ///< Otherwise only waypoints can collide.
  /// The guard against readings that reveal position, from 0 to 1.
  double guard = 1;
  VehicleErrors errors;
  Location where;  ///< Of `step`, for messages.

  /// With the errors' options. The fallbacks are this one's settings.
  [[nodiscard]] std::vector<Option> options() const;

  /// Throws InputError.
  [[nodiscard]] static Navigation read(const Options& options);
};

}  // namespace sonde
