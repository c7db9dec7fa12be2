#include "sonde/sim/estimators/tree_index.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <nanoflann.hpp>
#include <utility>
#include <vector>

#include "sonde/sim/estimators/distinct_points.h"

namespace sonde {
namespace {

// NOLINTBEGIN(readability-identifier-naming): nanoflann names these members.

/// Points as nanoflann reads them.
template <int Dimensions>
struct Cloud {
  [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
  [[nodiscard]] double kdtree_get_pt(std::size_t point, std::size_t axis) const {
    return points.coordinates[point * (Dimensions > 0 ? Dimensions : points.dimensions) + axis];
  }
  template <class Box>
  bool kdtree_get_bbox(Box& /*unknown*/) const {
    return false;
  }

  Points points;
};

// NOLINTEND(readability-identifier-naming)

/// A number for each of some points that are searched from together.
template <int Width>
using SearchLanes = Eigen::Array<double, Width, 1>;

/// Keeps the least few distances, in order.
template <int Width>
struct NearestFew {
  explicit NearestFew(std::size_t rank)
      : least(rank, SearchLanes<Width>::Constant(std::numeric_limits<double>::infinity())) {}

  [[nodiscard]] const SearchLanes<Width>& reach() const { return least.back(); }

  void meet(const SearchLanes<Width>& distances, std::size_t count) {
    for (count = std::min(count, least.size()); count > 0; --count) {
      // An insertion with no branch to mispredict.
      SearchLanes<Width> carried = distances;
      for (SearchLanes<Width>& kept : least) {
        const SearchLanes<Width> greater = kept.max(carried);
        kept = kept.min(carried);
        carried = greater;
      }
    }
  }

  std::vector<SearchLanes<Width>> least;
};

/// Counts the points under a distance.
template <int Width>
struct NearerCount {
  [[nodiscard]] const SearchLanes<Width>& reach() const { return radii; }

  void meet(const SearchLanes<Width>& distances, std::size_t count) {
    for (int lane = 0; lane < Width; ++lane) {
      totals[lane] += distances[lane] < radii[lane] ? count : 0;
    }
  }

  SearchLanes<Width> radii = SearchLanes<Width>::Zero();
  std::array<std::size_t, Width> totals{};
};

/// nanoflann builds the tree, but its search has no max norm and starts from one point at a time.
/// This one starts from all the points of a leaf, on vector instructions.
/// `Dimensions` is -1 if it is not known when compiling.
template <int Dimensions>
class TreeIndex final : public PointIndex {
 public:
  explicit TreeIndex(Points points)
      : distinct_(points),
        cloud_{distinct_.points()},
        tree_(static_cast<int>(points.dimensions), cloud_, {leaf_size}) {
    // Each leaf's points then lie together, at the places that it names.
    distinct_.reorder(tree_order());
    cloud_.points = distinct_.points();
  }

  [[nodiscard]] double distance(std::span<const double> from, std::size_t rank) const override {
    NearestFew<1> nearest(rank);
    search<1>(root(), {Coordinates::Map(from.data(), std::ssize(from))}, SearchLanes<1>::Zero(),
              nearest);
    return nearest.reach()[0];
  }

  [[nodiscard]] std::vector<Ball> balls(std::size_t rank) const override {
    std::vector<Ball> distinct(cloud_.points.size());
    find_balls(root(), rank, distinct);
    std::vector<Ball> balls(distinct_.codes().size());
    std::ranges::transform(distinct_.codes(), balls.begin(),
                           [&](std::uint32_t code) { return distinct[code]; });
    return balls;
  }

  [[nodiscard]] Indices counts(std::span<const Ball> balls) const override {
    const std::vector<double> places(distinct_.codes().begin(), distinct_.codes().end());
    const Indices order = sorted_order({places});
    Indices counts(order.size());
    for (std::size_t first = 0; first < order.size(); first += leaf_size) {
      const auto asked = [&](int lane) { return order[std::min(first + lane, order.size() - 1)]; };
      NearerCount<leaf_size> nearer;
      for (int lane = 0; lane < leaf_size; ++lane) {
        nearer.radii[lane] = std::max(balls[asked(lane)].radius, touching);
      }
      search_from([&](int lane) { return distinct_.codes()[asked(lane)]; }, nearer);
      for (int lane = 0; lane < leaf_size; ++lane) {
        counts[asked(lane)] = static_cast<std::uint32_t>(nearer.totals[lane]);
      }
    }
    return counts;
  }

 private:
  static constexpr int leaf_size = 32;

  using Tree =
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud<Dimensions>>,
                                          Cloud<Dimensions>, Dimensions>;
  using Node = typename Tree::Node;

  using Coordinates = Eigen::Array<double, 1, Dimensions>;

  template <int Width>
  struct Starts {
    Eigen::Array<double, Width, Dimensions> points;  ///< A row for each lane.
    Coordinates least = points.colwise().minCoeff();
    Coordinates most = points.colwise().maxCoeff();
  };

  // nanoflann 1.4 names these members without the underscore.
  [[nodiscard]] const Node& root() const {
    if constexpr (requires { tree_.root_node_; }) {
      return *tree_.root_node_;
    } else {
      return *tree_.root_node;
    }
  }

  [[nodiscard]] const auto& tree_order() const {
    if constexpr (requires { tree_.vAcc_; }) {
      return tree_.vAcc_;
    } else {
      return tree_.vAcc;
    }
  }

  /// Of the distinct points under `node`.
  void find_balls(const Node& node, std::size_t rank, std::span<Ball> balls) const {
    if (node.child1 != nullptr) {
      find_balls(*node.child1, rank, balls);
      find_balls(*node.child2, rank, balls);
      return;
    }
    const std::size_t first = node.node_type.lr.left;
    const std::size_t last = node.node_type.lr.right - 1;
    NearestFew<leaf_size> nearest(rank);
    search_from([&](int lane) { return std::min(first + lane, last); }, nearest);
    for (int lane = 0; first + lane <= last; ++lane) {
      const double radius = nearest.reach()[lane];
      const auto nearer = static_cast<std::size_t>(std::ranges::count_if(
          nearest.least, [&](const auto& least) { return least[lane] < radius; }));
      balls[first + lane] = {radius, nearer > 0 ? nearer : distinct_.counts()[first + lane]};
    }
  }

  void search_from(const auto& point_in_lane, auto& tally) const {
    Eigen::Array<double, leaf_size, Dimensions> points(leaf_size, cloud_.points.dimensions);
    for (int lane = 0; lane < leaf_size; ++lane) {
      points.row(lane) = Coordinates::Map(cloud_.points[point_in_lane(lane)].data(), points.cols());
    }
    search<leaf_size>(root(), {std::move(points)}, SearchLanes<leaf_size>::Zero(), tally);
  }

  /// The tally meets every point under `node` that is within its reach, and some others. No such
  /// point is nearer than `gaps`.
  template <int Width>
  void search(const Node& node, const Starts<Width>& starts, const SearchLanes<Width>& gaps,
              auto& tally) const {
    if (node.child1 == nullptr) {
      meet_leaf(node, starts, tally);
      return;
    }
    const auto [axis, low, high] = node.node_type.sub;
    const auto along = starts.points.col(axis);
    const std::array<SearchLanes<Width>, 2> sides{gaps.max(along - low), gaps.max(high - along)};
    const bool high_first = along[0] - low > high - along[0];
    for (const bool side : {high_first, !high_first}) {
      if ((tally.reach() - sides[side]).maxCoeff() > 0) {
        search<Width>(side ? *node.child2 : *node.child1, starts, sides[side], tally);
      }
    }
  }

  /// Most points are too far from the box round the starts, which is quicker to tell.
  template <int Width>
  void meet_leaf(const Node& leaf, const Starts<Width>& starts, auto& tally) const {
    const double reach = tally.reach().maxCoeff();
    std::array<std::size_t, leaf_size> near;  // NOLINT(*-member-init): set before it is read.
    std::size_t found = 0;
    for (auto [point, end] = leaf.node_type.lr; point < end; ++point) {
      double gap = 0;
      for (Eigen::Index axis = 0; axis < starts.points.cols(); ++axis) {
        const double at = cloud_.kdtree_get_pt(point, axis);
        gap = std::max(gap, std::max(starts.least[axis] - at, at - starts.most[axis]));
      }
      near[found] = point;
      found += gap < reach ? 1 : 0;
    }
    for (const std::size_t point : std::span(near).first(found)) {
      SearchLanes<Width> distances = SearchLanes<Width>::Zero();
      for (Eigen::Index axis = 0; axis < starts.points.cols(); ++axis) {
        distances =
            distances.max((starts.points.col(axis) - cloud_.kdtree_get_pt(point, axis)).abs());
      }
      tally.meet(distances, distinct_.counts()[point]);
    }
  }

  DistinctPoints distinct_;
  Cloud<Dimensions> cloud_;
  Tree tree_;
};

}  // namespace

std::unique_ptr<PointIndex> make_tree_index(Points points) {
  switch (points.dimensions) {
    case 2:
      return std::make_unique<TreeIndex<2>>(points);
    case 3:
      return std::make_unique<TreeIndex<3>>(points);
    default:
      return std::make_unique<TreeIndex<-1>>(points);
  }
}

}  // namespace sonde
