#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "sonde/core/names.h"
#include "sonde/scenarios/common/lattice.h"
#include "sonde/scenarios/common/navigation.h"

namespace sonde {

/// Where a vehicle's mean position can go. Every route has flown equally far after equally many
/// moves, so a mission's errors do not depend on its route.
struct Course {
  Lattice sites;  ///< A place reads the nearest.
  Names names{"place"};
  std::vector<Point> places;
  Place start{};
  std::function<std::vector<Place>(Place)> next;
  bool fixed = false;  ///< Whether there is only one route.

  /// The metres flown at each knot, from 0. The true path is straight between knots.
  std::vector<double> knots;
  std::vector<std::size_t> stops;  ///< The knot that is reached after 0, 1, 2... moves.

  [[nodiscard]] std::size_t moves() const { return stops.size() - 1; }

  /// The sites, named from the start. It has no attributes yet.
  [[nodiscard]] Domain domain() const { return sites.domain(places[index(start)]); }
};

/// Moves of one step in eight directions, between sites a third of a step apart. A diagonal move is
/// 6% short, and counts as a whole step. The sites are those of the box that are no further along
/// either axis than the moves reach. Throws InputError if there are too many.
[[nodiscard]] Course compass_course(const Navigation& navigation, Point start, Point least,
                                    Point most);

/// The same on cells that tile the whole box, wherever the start is. They are named from the
/// south-west, and the course starts at the middle of the one that holds `start`.
[[nodiscard]] Course grid_course(const Navigation& navigation, Point start, Point least,
                                 Point most);

/// A move to each waypoint after the first, with knots at most a step apart. Places are named by
/// their number, from 1. Throws InputError if there are too many knots.
[[nodiscard]] Course waypoint_course(const Navigation& navigation,
                                     std::span<const Point> waypoints);

}  // namespace sonde
