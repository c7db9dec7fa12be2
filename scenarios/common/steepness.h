#pragma once

#include <vector>

#include "sonde/scenarios/common/voyage.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// For each sensor of a number, the standard deviation of independent errors that would disturb the
/// sum of a route's readings as much as errors in position do. It comes from worlds of the model,
/// along eight straight routes from the start.
[[nodiscard]] std::vector<double> position_noise(const Belief& model, const Voyage& voyage);

}  // namespace sonde
