#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "sonde/sim/estimators/groups.h"
#include "sonde/sim/estimators/points.h"

namespace sonde {

/// The neighbourhood of a point.
struct Ball {
  double radius = 0;
  std::size_t inside = 0;  ///< What PointIndex::counts() gives for it.
};

/// Finds neighbours among some points, by the largest difference in any coordinate.
/// A point that is asked about counts as its own nearest neighbour. Threads may share an index.
class PointIndex {
 public:
  virtual ~PointIndex() = default;

  /// The distance to the `rank`th nearest point, from 1 to the number of points.
  [[nodiscard]] virtual double distance(std::span<const double> from, std::size_t rank) const = 0;

  /// For each of the indexed points in order, the ball that reaches its `rank`th nearest.
  [[nodiscard]] virtual std::vector<Ball> balls(std::size_t rank) const = 0;

  /// For each of the indexed points in order, how many are nearer than its ball's radius; or, if
  /// that is 0, coincide with it.
  [[nodiscard]] virtual Indices counts(std::span<const Ball> balls) const = 0;

 protected:
  /// Only 0 is nearer than this.
  static constexpr double touching = std::numeric_limits<double>::min();
};

/// A sorted array in one dimension, and otherwise a k-d tree. It copies the points, of which there
/// is at least one. Repeated points do not slow it.
[[nodiscard]] std::unique_ptr<PointIndex> make_point_index(Points points);

}  // namespace sonde
