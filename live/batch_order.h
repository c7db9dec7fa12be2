#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// A move of a batch, which keeps its own probes.
struct BatchDive {
  VehicleState end;
  std::vector<Probe> probes;
};

/// The same dives from `start` in an order that is shorter, takes no more time or energy, and reads
/// the same at each. None if it finds none. With `keep_last`, the last dive stays so.
[[nodiscard]] std::optional<std::vector<BatchDive>> shorter_order(const Vehicle& vehicle,
                                                                  const VehicleState& start,
                                                                  std::span<const BatchDive> dives,
                                                                  bool keep_last);

}  // namespace sonde
