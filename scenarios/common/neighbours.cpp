#include "sonde/scenarios/common/neighbours.h"

#include <fmt/format.h>

#define BOOST_ALLOW_DEPRECATED_HEADERS  // Boost.Geometry 1.74 includes some itself.
#include <algorithm>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <cmath>
#include <iterator>

namespace sonde {

std::vector<std::pair<Place, Place>> moves_in_range(std::span<const Point> positions, double range,
                                                    const Location& where) {
  namespace geometry = boost::geometry;
  using Corner = geometry::model::point<double, 2, geometry::cs::cartesian>;
  using Entry = std::pair<Corner, Place>;

  std::vector<Entry> entries;
  for (const Point point : positions) {
    entries.emplace_back(Corner(point.x, point.y), static_cast<Place>(entries.size()));
  }
  const geometry::index::rtree<Entry, geometry::index::quadratic<16>> tree(entries);

  // 0.4 - 0.1 exceeds 0.3 in doubles, and by more the farther the points are from the origin.
  const auto slack = [&](Point point) {
    return 1e-15 * (range + std::abs(point.x) + std::abs(point.y));
  };
  std::vector<std::pair<Place, Place>> moves;
  std::vector<Entry> near;
  for (const auto& [corner, from] : entries) {
    const Point here = positions[index(from)];
    const double reach = range + 4 * slack(here);
    const geometry::model::box<Corner> box({here.x - reach, here.y - reach},
                                           {here.x + reach, here.y + reach});
    near.clear();
    tree.query(geometry::index::intersects(box), std::back_inserter(near));
    for (const auto& [other, to] : near) {
      const Point there = positions[index(to)];
      if (to != from && distance(here, there) <= range + std::max(slack(here), slack(there))) {
        moves.emplace_back(from, to);
      }
    }
    if (moves.size() > most_moves_in_range) {
      throw InputError(where, fmt::format("a range of {} allows more moves than the limit of {}; "
                                          "use a shorter one",
                                          range, most_moves_in_range));
    }
  }
  return moves;
}

}  // namespace sonde
