#pragma once

#include <cstddef>
#include <span>

#include "sonde/core/geometry.h"

namespace sonde::plane {

/// The event that the error at one end of a leg goes too far in some direction.
struct Overshoot {
  Point direction;    ///< A unit vector.
  double margin = 0;  ///< In standard deviations; positive.
  std::size_t end = 0;
};

/// An upper bound on the chance of any of the events, which it reorders. The errors of different
/// ends have at least this correlation.
///
/// It is Hunter's bound: each event adds only its chance of happening without one earlier event.
/// Unlike Boole's sum, that hardly grows when nearly the same event is listed many times.
[[nodiscard]] double chance_of_any(std::span<Overshoot> events, double correlation);

}  // namespace sonde::plane
