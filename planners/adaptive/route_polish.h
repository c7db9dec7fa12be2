#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/mission/budget.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

struct ValuedRoute {
  std::vector<Place> places;
  double value = 0;
};

/// Improves the best of `seeds` by trial and error: it changes a move or two at random, rejoins the
/// rest of the route where it can, and keeps the change if `value` rises. It ends with the
/// budget, or when nothing has helped for long. Seeds that stop short are completed at random.
[[nodiscard]] ValuedRoute polish_route(const Vehicle& vehicle, const VehicleState& start,
                                       std::span<const std::vector<Place>> seeds,
                                       const std::function<double(std::span<const Place>)>& value,
                                       Budget& budget, Key key);

}  // namespace sonde
