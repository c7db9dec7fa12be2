#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/mission/budget.h"
#include "sonde/sim/mission/vehicle.h"

namespace sonde {

/// Picks each move of a route from those that are open, of which there is at least one.
using MovePicker = std::function<const Move&(std::span<const Move>)>;

struct ValuedRoute {
  std::vector<Place> places;
  double value = 0;
};

/// Improves the best of `seeds` by trial and error: it changes a move or two at random, rejoins the
/// rest of the route where it can, and keeps the change if `value` stays near the best. It ends
/// with the budget, or when nothing has helped for long. Seeds that stop short are completed at
/// random.
[[nodiscard]] ValuedRoute polish_route(std::span<const std::vector<Place>> seeds,
                                       const std::function<double(const MovePicker&)>& value,
                                       Budget& budget, Key key);

}  // namespace sonde
