#include "sonde/sim/estimators/point_index.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <nanoflann.hpp>
#include <vector>

#include "sonde/sim/estimators/distinct_points.h"
#include "sonde/sim/estimators/sorted.h"

namespace sonde {
namespace {

/// Only 0 is nearer than this.
constexpr double touching = std::numeric_limits<double>::min();

class LineIndex final : public PointIndex {
 public:
  explicit LineIndex(std::span<const double> numbers)
      : numbers_(numbers.begin(), numbers.end()), sorted_(numbers_) {
    sort_numbers(sorted_);
  }

  [[nodiscard]] double distance(std::span<const double> from, std::size_t rank) const override {
    return distance_in_sorted<double>(sorted_, from[0], rank);
  }

  // Differences are compared, since `from + radius` may round past the point that set the radius.
  [[nodiscard]] std::size_t count(std::span<const double> from, double radius) const override {
    const double centre = from[0];
    radius = std::max(radius, touching);
    const std::size_t size = sorted_.size();
    return count_leading(size, [&](std::size_t at) { return sorted_[at] - centre < radius; }) -
           count_leading(size, [&](std::size_t at) { return centre - sorted_[at] >= radius; });
  }

  [[nodiscard]] std::vector<Ball> balls(std::size_t rank) const override {
    std::vector<Ball> balls;
    balls.reserve(numbers_.size());
    for (const double& number : numbers_) {
      const double radius = distance({&number, 1}, rank);
      balls.push_back({radius, count({&number, 1}, radius)});
    }
    return balls;
  }

 private:
  std::vector<double> numbers_;
  std::vector<double> sorted_;
};

// NOLINTBEGIN(readability-identifier-naming): nanoflann names these members.

/// Points as nanoflann reads them.
struct Cloud {
  [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
  [[nodiscard]] double kdtree_get_pt(std::size_t point, std::size_t axis) const {
    return points.coordinates[point * points.dimensions + axis];
  }
  template <class Box>
  bool kdtree_get_bbox(Box& /*unknown*/) const {
    return false;
  }

  Points points;
};

/// The square of the largest difference.
struct MaxMetric {
  using ElementType = double;
  using DistanceType = double;

  explicit MaxMetric(const Cloud& points)
      : cloud(points), share((1 - 1e-9) / static_cast<double>(points.points.dimensions)) {}

  [[nodiscard]] double evalMetric(const double* from, std::size_t point, std::size_t axes) const {
    double largest = 0;
    for (std::size_t axis = 0; axis < axes; ++axis) {
      largest = std::max(largest, std::abs(from[axis] - cloud.kdtree_get_pt(point, axis)));
    }
    return largest * largest;
  }

  /// nanoflann skips a box by the sum of these over the axes, so that sum must not exceed the
  /// metric: it is the mean square, less a margin for rounding.
  [[nodiscard]] double accum_dist(double a, double b, std::size_t /*axis*/) const {
    return (a - b) * (a - b) * share;
  }

  Cloud cloud;
  double share;
};

/// Keeps the least few squared distances, in order.
struct NearestFew {
  [[nodiscard]] bool addPoint(double square, std::size_t point) const {
    for (std::size_t left = std::min<std::size_t>(counts[point], least.size()); left > 0; --left) {
      // An insertion with no branch to mispredict.
      for (std::size_t at = least.size() - 1; at > 0; --at) {
        const double before = least[at - 1];
        const double kept = least[at];
        least[at] = std::min(std::max(before, square), kept);
      }
      least[0] = std::min(least[0], square);
    }
    return true;
  }
  [[nodiscard]] double worstDist() const { return least.back(); }
  [[nodiscard]] static bool full() { return true; }
  static void sort() {}

  std::span<const std::uint32_t> counts;
  std::span<double> least;
};

/// Counts the points under a squared distance.
struct NearerCount {
  bool addPoint(double /*square*/, std::size_t point) {
    total += counts[point];
    return true;
  }
  [[nodiscard]] double worstDist() const { return limit; }
  [[nodiscard]] static bool full() { return true; }
  static void sort() {}

  std::span<const std::uint32_t> counts;
  double limit;
  std::size_t total = 0;
};

// NOLINTEND(readability-identifier-naming)

/// `Dimensions` is -1 if it is not known when compiling.
template <int Dimensions>
class TreeIndex final : public PointIndex {
 public:
  explicit TreeIndex(Points points)
      : distinct_(points),
        cloud_{distinct_.points()},
        tree_(static_cast<int>(points.dimensions), cloud_, {leaf_size}) {}

  [[nodiscard]] double distance(std::span<const double> from, std::size_t rank) const override {
    return std::sqrt(nearest_squares(from, rank).back());
  }

  [[nodiscard]] std::size_t count(std::span<const double> from, double radius) const override {
    NearerCount nearer{distinct_.counts(), std::max(radius * radius, touching)};
    tree_.findNeighbors(nearer, from.data(), {});
    return nearer.total;
  }

  [[nodiscard]] std::vector<Ball> balls(std::size_t rank) const override {
    std::vector<Ball> distinct(cloud_.points.size());
    for (const std::uint32_t point : tree_order()) {
      const std::span<const double> least = nearest_squares(cloud_.points[point], rank);
      const auto nearer =
          static_cast<std::size_t>(std::ranges::find(least, least.back()) - least.begin());
      distinct[point] = {std::sqrt(least.back()), nearer > 0 ? nearer : distinct_.counts()[point]};
    }
    std::vector<Ball> balls(distinct_.codes().size());
    std::ranges::transform(distinct_.codes(), balls.begin(),
                           [&](std::uint32_t code) { return distinct[code]; });
    return balls;
  }

 private:
  static constexpr std::size_t leaf_size = 16;

  /// The points in an order that suits the cache.
  [[nodiscard]] const auto& tree_order() const {
    if constexpr (requires { tree_.vAcc_; }) {
      return tree_.vAcc_;
    } else {
      return tree_.vAcc;  // As nanoflann 1.4 names it.
    }
  }

  /// They last until this thread asks again.
  [[nodiscard]] std::span<const double> nearest_squares(std::span<const double> from,
                                                        std::size_t rank) const {
    thread_local std::vector<double> least;
    least.assign(rank, std::numeric_limits<double>::infinity());
    NearestFew nearest{distinct_.counts(), least};
    tree_.findNeighbors(nearest, from.data(), {});
    return least;
  }

  DistinctPoints distinct_;
  Cloud cloud_;
  nanoflann::KDTreeSingleIndexAdaptor<MaxMetric, Cloud, Dimensions> tree_;
};

}  // namespace

std::unique_ptr<PointIndex> make_point_index(Points points) {
  switch (points.dimensions) {
    case 1:
      return std::make_unique<LineIndex>(points.coordinates);
    case 2:
      return std::make_unique<TreeIndex<2>>(points);
    case 3:
      return std::make_unique<TreeIndex<3>>(points);
    default:
      return std::make_unique<TreeIndex<-1>>(points);
  }
}

}  // namespace sonde
