#include "sonde/scenarios/common/obstacles/corridor.h"

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <limits>
#include <optional>
#include <queue>

#include "sonde/scenarios/common/obstacles/overshoot.h"

namespace sonde::plane {
namespace {

/// In standard deviations. An error is longer than this once in 1e15 times.
constexpr double farthest_reach = 8.3;

/// Looking this much past the nearest fence, in squared standard deviations, leaves about 2% of
/// the risk to what was not looked at.
constexpr double squared_look_ahead = 14;

constexpr std::size_t most_fences = 32;

/// The line on which dot(normal, point) is `offset`. The normal points away from the path.
struct Fence {
  Point normal;
  double offset = 0;
};

/// Its points are measured from the start of the leg, which keeps their digits.
class Corridor {
 public:
  Corridor(const Leg& leg, double clearance)
      : ends_{Point{}, between(leg.from, leg.to)},
        sds_{leg.from_sd, leg.to_sd},
        widest_sd_(std::max(leg.from_sd, leg.to_sd)),
        correlation_(leg.correlation.value_or(std::min(leg.from_sd, leg.to_sd) / widest_sd_)),
        clearance_(clearance),
        reach_(farthest_reach * widest_sd_) {}

  /// Edges farther than this from the path need no fence.
  [[nodiscard]] double squared_reach() const {
    return (reach_ + clearance_) * (reach_ + clearance_);
  }

  [[nodiscard]] bool shuts_out(const Box& box) const {
    return std::ranges::any_of(fences_, [&](const Fence& fence) {
      return dot(fence.normal, box.centre) - box.extent(fence.normal) >= fence.offset;
    });
  }

  /// Takes edges from the nearest outwards. Returns false if the mean's path is too near this one.
  [[nodiscard]] bool shut_out(const Segment& edge, double distance) {
    nearest_ = std::min(nearest_, distance - clearance_);
    if (nearest_ <= 0) {
      return false;
    }
    const std::optional<Segment> part = part_inside(edge);
    if (!part) {
      return true;
    }
    if (fences_.size() == most_fences) {
      reach_ = std::min(reach_, distance - clearance_);
      return true;
    }
    return add(best_fence(*part));
  }

  [[nodiscard]] double risk() {
    const double fenced = chance_of_any({overshoots_.data(), overshoots_.size()}, correlation_);
    const double risk = std::min(fenced + chance_of_error_over(reach_), 1.0);
    return fences_.empty() ? risk : std::min(risk, chance_of_error_over(nearest_));
  }

 private:
  [[nodiscard]] double chance_of_error_over(double length) const {
    const auto tail = [&](double sd) { return std::exp(-length * length / (2 * sd * sd)); };
    return correlation_ >= 1 ? tail(widest_sd_) : tail(sds_[0]) + tail(sds_[1]);
  }

  [[nodiscard]] std::optional<Segment> part_inside(Segment edge) const {
    for (const Fence& fence : fences_) {
      const double from = dot(fence.normal, edge.from) - fence.offset;
      const double to = dot(fence.normal, edge.to) - fence.offset;
      if (from >= 0 && to >= 0) {
        return std::nullopt;
      }
      if (from > 0 || to > 0) {
        (from > 0 ? edge.from : edge.to) = edge.at(from / (from - to));
      }
    }
    return edge;
  }

  [[nodiscard]] double room(const Fence& fence, std::size_t end) const {
    return fence.offset - clearance_ - dot(fence.normal, ends_[end]);
  }

  /// The fence before the edge that is the most standard deviations from the nearer end. It runs
  /// along the edge, or passes a corner while facing an end or leaving both ends equal margins.
  [[nodiscard]] Fence best_fence(const Segment& edge) const {
    // An end with no error would draw the fence right up to itself.
    const double first_sd = std::max(sds_[0], widest_sd_ / 50);
    const double last_sd = std::max(sds_[1], widest_sd_ / 50);
    Fence best;
    double best_margin = -std::numeric_limits<double>::infinity();
    const auto consider = [&](Point direction) {
      const Point normal = scaled(direction, 1 / std::sqrt(dot(direction, direction)));
      const Fence fence{normal, std::min(dot(normal, edge.from), dot(normal, edge.to))};
      const double margin = std::min(room(fence, 0) * last_sd, room(fence, 1) * first_sd);
      if (margin > best_margin) {  // Not so for the NaN of a direction that does not exist.
        best = fence;
        best_margin = margin;
      }
    };
    consider(scaled(turned_left(edge.span()), edge.side(ends_[0]) > 0 ? -1 : 1));
    for (const Point corner : {edge.from, edge.to}) {
      const Point from_first = between(ends_[0], corner);
      const Point from_last = between(ends_[1], corner);
      consider(from_first);
      consider(from_last);
      // The margins are equal when dot(normal, axis) is `along`.
      const Point axis = between(scaled(from_last, first_sd), scaled(from_first, last_sd));
      const double along = clearance_ * (last_sd - first_sd);
      const double across = std::sqrt(dot(axis, axis) - along * along);
      const Point aside = turned_left(axis);
      consider(sum(scaled(axis, along), scaled(aside, std::copysign(across, dot(aside, corner)))));
    }
    return best;
  }

  [[nodiscard]] bool add(Fence fence) {
    const double least_room = std::min(room(fence, 0), room(fence, 1));
    if (least_room <= 0) {
      return false;
    }
    // Each fence stands a little farther in than the last, so a curved shore needs few.
    fence.offset -= least_room * (1e-9 + 1e-3 * static_cast<double>(fences_.size()));
    fences_.push_back(fence);
    for (const std::size_t end : {0U, 1U}) {
      if (sds_[end] > 0) {
        const double margin = room(fence, end) / sds_[end];
        overshoots_.push_back({.direction = fence.normal, .margin = margin, .end = end});
        reach_ = std::min(reach_, widest_sd_ * std::sqrt(margin * margin + squared_look_ahead));
      }
    }
    return true;
  }

  std::array<Point, 2> ends_;
  std::array<double, 2> sds_;
  double widest_sd_;
  double correlation_;
  double clearance_;
  double reach_;  ///< Like `nearest_`, it is measured beyond the clearance.
  double nearest_ = std::numeric_limits<double>::infinity();
  boost::container::static_vector<Fence, most_fences> fences_;
  boost::container::static_vector<Overshoot, 2 * most_fences> overshoots_;
};

struct Waiting {
  double squared_gap = 0;
  std::uint32_t node = 0;

  /// The nearest comes first out of a priority queue.
  bool operator<(const Waiting& other) const { return squared_gap > other.squared_gap; }
};

}  // namespace

double corridor_risk(const EdgeTree& tree, const Leg& leg, double clearance) {
  const Segment path{{}, between(leg.from, leg.to)};
  const Sweep sweep(path);
  const auto box_of = [&](const EdgeTree::Node& node) {
    return Box{between(leg.from, node.box.centre), node.box.half};
  };
  const auto edge_of = [&](const EdgeTree::Node& node) {
    const Segment& edge = tree.edges()[node.edge].segment;
    return Segment{between(leg.from, edge.from), between(leg.from, edge.to)};
  };

  Corridor corridor(leg, clearance);
  std::priority_queue<Waiting, boost::container::small_vector<Waiting, 64>> waiting;
  const auto offer = [&](std::uint32_t index) {
    const EdgeTree::Node& node = tree.node(index);
    const double gap = sweep.squared_gap(box_of(node));
    if (gap < corridor.squared_reach() && !corridor.shuts_out(box_of(node))) {
      waiting.push({node.children == 0 ? squared_distance(path, edge_of(node)) : gap, index});
    }
  };
  offer(0);
  while (!waiting.empty() && waiting.top().squared_gap < corridor.squared_reach()) {
    const Waiting next = waiting.top();
    waiting.pop();
    const EdgeTree::Node& node = tree.node(next.node);
    if (node.children != 0) {
      offer(node.children);
      offer(node.children + 1);
    } else if (!corridor.shut_out(edge_of(node), std::sqrt(next.squared_gap))) {
      return 1;
    }
  }
  return corridor.risk();
}

}  // namespace sonde::plane
