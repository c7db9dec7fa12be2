#include "sonde/scenarios/common/obstacles/edge_tree.h"

#include <algorithm>
#include <utility>

namespace sonde::plane {
namespace {

/// Grown by more than the rounding of its centre, so that it surely holds both corners.
Box box_between(Point a, Point b) {
  const Point centre = midpoint(a, b);
  const double rounding = 1e-15 * (std::abs(a.x) + std::abs(a.y) + std::abs(b.x) + std::abs(b.y));
  return {centre, {std::abs(a.x - b.x) / 2 + rounding, std::abs(a.y - b.y) / 2 + rounding}};
}

Box box_around(std::span<const Edge> edges) {
  Point least = edges.front().segment.from;
  Point most = least;
  for (const Edge& edge : edges) {
    for (const Point end : {edge.segment.from, edge.segment.to}) {
      least = {std::min(least.x, end.x), std::min(least.y, end.y)};
      most = {std::max(most.x, end.x), std::max(most.y, end.y)};
    }
  }
  return box_between(least, most);
}

/// Whether `accept` holds for an edge all of whose boxes pass `enter`.
template <class Enter, class Accept>
bool any_edge(const EdgeTree& tree, std::uint32_t index, const Enter& enter, const Accept& accept) {
  const EdgeTree::Node& node = tree.node(index);
  if (!enter(node.box)) {
    return false;
  }
  if (node.children == 0) {
    return accept(tree.edges()[node.edge]);
  }
  return any_edge(tree, node.children, enter, accept) ||
         any_edge(tree, node.children + 1, enter, accept);
}

}  // namespace

Sweep::Sweep(const Segment& path)
    : bounds_(box_between(path.from, path.to)),
      half_length_(std::sqrt(dot(path.span(), path.span())) / 2) {
  along_ = half_length_ > 0 ? scaled(path.span(), 0.5 / half_length_) : Point{1, 0};
}

EdgeTree::EdgeTree(std::vector<Edge> edges) : edges_(std::move(edges)), nodes_(1) {
  nodes_.reserve(2 * edges_.size());
  split(0, edges_);
}

void EdgeTree::split(std::uint32_t index, std::span<Edge> edges) {
  const Box box = box_around(edges);
  if (edges.size() == 1) {
    nodes_[index] = {.box = box, .edge = static_cast<std::uint32_t>(edges.data() - edges_.data())};
    return;
  }
  const auto axis = box.half.x > box.half.y ? &Point::x : &Point::y;
  const std::size_t half = edges.size() / 2;
  std::ranges::nth_element(
      edges, edges.begin() + static_cast<std::ptrdiff_t>(half), {},
      [axis](const Edge& edge) { return edge.segment.from.*axis + edge.segment.to.*axis; });
  const auto children = static_cast<std::uint32_t>(nodes_.size());
  nodes_[index] = {.box = box, .children = children};
  nodes_.resize(children + 2);
  split(children, edges.first(half));
  split(children + 1, edges.subspan(half));
}

bool EdgeTree::within(const Segment& path, double reach) const {
  const Sweep sweep(path);
  return any_edge(
      *this, 0, [&](const Box& box) { return sweep.squared_gap(box) <= reach * reach; },
      [&](const Edge& edge) { return squared_distance(path, edge.segment) <= reach * reach; });
}

bool EdgeTree::encloses(Point point) const {
  std::vector<std::size_t> crossed;  // By a ray towards growing x.
  const auto on_the_ray = [&](const Box& box) {
    return std::abs(point.y - box.centre.y) <= box.half.y && point.x <= box.centre.x + box.half.x;
  };
  any_edge(*this, 0, on_the_ray, [&](const Edge& edge) {
    const bool ends_above = edge.segment.to.y > point.y;
    if ((edge.segment.from.y > point.y) != ends_above &&
        (edge.segment.side(point) > 0) == ends_above) {
      crossed.push_back(edge.owner);
    }
    return false;
  });
  std::ranges::sort(crossed);
  for (std::size_t i = 0; i < crossed.size(); i += 2) {
    if (i + 1 == crossed.size() || crossed[i] != crossed[i + 1]) {
      return true;
    }
  }
  return false;
}

}  // namespace sonde::plane
