#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sonde/scenarios/common/voyage.h"

namespace sonde {

/// A shift in the mean of a mission's errors, which makes a collision likely.
struct Push {
  struct Aim {
    std::size_t knot = 0;
    Point direction;  ///< A unit vector.
  };

  double share = 0;        ///< Of the pushes.
  double aside = 0;        ///< In standard deviations of position at the knot.
  double down = 0;         ///< In standard deviations of height.
  std::optional<Aim> aim;  ///< Empty: any knot and direction, all equally likely.
};

/// Their shares add up to 1. Most aim at the likeliest collisions of `route`, if it has any.
[[nodiscard]] std::vector<Push> pushes_for(const Voyage& voyage, const VehicleErrors& errors,
                                           std::span<const Place> route);

}  // namespace sonde
