#pragma once

#include <vector>

#include "sonde/scenarios/common/voyage.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// How an error in position shows in readings.
struct Steepness {
  /// For each sensor of a number, the standard deviation of independent errors that would disturb
  /// the sum of a route's readings as much.
  std::vector<double> reading_sds;
  double guard = 0;  ///< As in Navigation.
};

/// From worlds of the model, along eight straight routes from the start. Each field is taken to be
/// normal.
[[nodiscard]] Steepness steepness_of(const Belief& model, const Voyage& voyage);

}  // namespace sonde
