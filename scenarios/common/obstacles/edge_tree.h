#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/scenarios/common/obstacles/segment.h"

namespace sonde::plane {

struct Box {
  Point centre;
  Point half;  ///< Half its width and height.

  /// How far it reaches from its centre along a unit vector.
  [[nodiscard]] double extent(Point direction) const {
    return half.x * std::abs(direction.x) + half.y * std::abs(direction.y);
  }
};

/// A segment, made ready to be measured against many boxes.
class Sweep {
 public:
  explicit Sweep(const Segment& path);

  /// No more than the squared distance to the box.
  [[nodiscard]] double squared_gap(const Box& box) const {
    const Point offset = between(bounds_.centre, box.centre);
    const auto squared = [](double a, double b) {
      const Point gap{std::max(a, 0.0), std::max(b, 0.0)};
      return dot(gap, gap);
    };
    const Point across = turned_left(along_);
    return std::max(squared(std::abs(offset.x) - box.half.x - bounds_.half.x,
                            std::abs(offset.y) - box.half.y - bounds_.half.y),
                    squared(std::abs(dot(offset, along_)) - box.extent(along_) - half_length_,
                            std::abs(dot(offset, across)) - box.extent(across)));
  }

 private:
  Box bounds_;
  Point along_;
  double half_length_;
};

struct Edge {
  Segment segment;
  std::size_t owner = 0;  ///< Which polygon it bounds.
};

/// A binary tree of boxes around edges.
class EdgeTree {
 public:
  struct Node {
    Box box;
    std::uint32_t children = 0;  ///< The first of two neighbouring nodes, or 0 for a leaf.
    std::uint32_t edge = 0;      ///< A leaf's.
  };

  /// There is at least one edge.
  explicit EdgeTree(std::vector<Edge> edges);

  /// Node 0 is the root.
  [[nodiscard]] const Node& node(std::uint32_t index) const { return nodes_[index]; }
  [[nodiscard]] std::span<const Edge> edges() const { return edges_; }

  [[nodiscard]] bool within(const Segment& path, double reach) const;

  /// Whether the point is inside the closed rings of any one owner, by the even-odd rule.
  [[nodiscard]] bool encloses(Point point) const;

 private:
  void split(std::uint32_t index, std::span<Edge> edges);

  std::vector<Edge> edges_;
  std::vector<Node> nodes_;
};

}  // namespace sonde::plane
