#include "sonde/scenarios/graph/graph_map.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/core/random.h"

namespace sonde {
namespace {

using NodeLists = std::vector<std::vector<std::uint32_t>>;

std::pair<Point, Point> corners_of(std::span<const Point> points) {
  const auto [west, east] = std::ranges::minmax(points, {}, &Point::x);
  const auto [south, north] = std::ranges::minmax(points, {}, &Point::y);
  return {{west.x, south.y}, {east.x, north.y}};
}

/// The fewest edges from one node of a connected graph to each.
std::vector<double> hops_from(std::uint32_t source, const NodeLists& neighbours) {
  std::vector<double> hops(neighbours.size(), -1);
  std::vector<std::uint32_t> reached{source};
  hops[source] = 0;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const std::uint32_t other : neighbours[reached[next]]) {
      if (hops[other] < 0) {
        hops[other] = hops[reached[next]] + 1;
        reached.push_back(other);
      }
    }
  }
  return hops;
}

/// Stress majorisation of a connected graph, in which a node heeds only its neighbours and a few
/// pivots that stand for all the rest.
std::vector<Point> lay_out_component(const NodeLists& neighbours, RandomStream& random) {
  const std::size_t size = neighbours.size();
  const std::size_t pivots = std::min<std::size_t>(size, 24);
  const auto pivot_at = [&](std::size_t at) { return at * size / pivots; };
  std::vector<std::vector<double>> hops;
  for (std::size_t at = 0; at < pivots; ++at) {
    hops.push_back(hops_from(pivot_at(at), neighbours));
  }
  std::vector<Point> points(size);
  for (std::size_t node = 0; node < size; ++node) {
    points[node] = {hops[0][node] + random.uniform(), hops[pivots / 2][node] + random.uniform()};
  }
  const double pivot_weight =
      std::min(2.0, static_cast<double>(size) / static_cast<double>(pivots));
  for (std::size_t turn = 0; size > 1 && turn < size * (15 + 5000 / (size + 50)); ++turn) {
    const Point own = points[turn % size];
    Point sum;
    double weights = 0;
    const auto heed = [&](Point other, double wanted, double weight) {
      const Point away{own.x - other.x, own.y - other.y};
      const double stretch = wanted / std::sqrt(away.x * away.x + away.y * away.y + 1e-12);
      sum = {sum.x + weight * (other.x + stretch * away.x),
             sum.y + weight * (other.y + stretch * away.y)};
      weights += weight;
    };
    for (const std::uint32_t other : neighbours[turn % size]) {
      heed(points[other], 1, 1);
    }
    for (std::size_t at = 0; at < pivots; ++at) {
      const double wanted = hops[at][turn % size];
      heed(points[pivot_at(at)], wanted, pivot_weight / (1 + wanted * wanted));
    }
    points[turn % size] = {sum.x / weights, sum.y / weights};
  }
  for (Point& point : points) {  // Parts nodes that have the same neighbours.
    point = {point.x + 0.3 * random.uniform(), point.y + 0.3 * random.uniform()};
  }
  return points;
}

/// Each site is the cell that it falls in, and a cell's value is how many do.
Map node_raster(std::span<const Point> points) {
  constexpr std::size_t side = 90;
  const auto [low, high] = corners_of(points);
  const double step = std::max({high.x - low.x, high.y - low.y, 1e-9}) / (side - 0.5);
  Raster raster{.corner = low, .step = {step, step}, .columns = side};
  raster.values.assign(side * side, std::numeric_limits<float>::quiet_NaN());
  Map map;
  for (const Point point : points) {
    const std::size_t cell = static_cast<std::size_t>((point.y - low.y) / step) * side +
                             static_cast<std::size_t>((point.x - low.x) / step);
    raster.values[cell] = std::fmax(raster.values[cell], 0.0F) + 1;
    map.sites.emplace_back(MapItem{.index = cell});
  }
  map.layers.push_back({.name = "nodes", .kind = Layer::Kind::raster, .raster = std::move(raster)});
  return map;
}

}  // namespace

std::vector<Point> lay_out(std::size_t nodes, std::span<const SiteEdge> edges) {
  const std::vector<std::uint32_t> components = components_of(nodes, edges);
  NodeLists members(nodes);
  std::vector<std::uint32_t> numbers(nodes);  // Within each node's component.
  for (std::uint32_t node = 0; node < nodes; ++node) {
    numbers[node] = members[components[node]].size();
    members[components[node]].push_back(node);
  }
  NodeLists neighbours(nodes);
  for (const SiteEdge& edge : edges) {
    neighbours[edge.from].push_back(numbers[edge.to]);
    neighbours[edge.to].push_back(numbers[edge.from]);
  }
  std::erase_if(members, [](const auto& each) { return each.empty(); });
  std::ranges::stable_sort(members, std::greater{}, [](const auto& each) { return each.size(); });

  // Rows of components, from the largest down.
  RandomStream random(Key{});
  std::vector<Point> points(nodes);
  double width = 3 * std::sqrt(members.size());
  Point corner;
  double bottom = 0;
  for (const std::vector<std::uint32_t>& component : members) {
    NodeLists own;
    for (const std::uint32_t node : component) {
      own.push_back(std::move(neighbours[node]));
    }
    const std::vector<Point> laid = lay_out_component(own, random);
    const auto [low, high] = corners_of(laid);
    width = std::max(width, 1.5 * (high.x - low.x));
    corner = corner.x + high.x - low.x > width ? Point{0, bottom} : corner;
    for (std::size_t at = 0; at < laid.size(); ++at) {
      points[component[at]] = {corner.x + laid[at].x - low.x, corner.y + laid[at].y - high.y};
    }
    corner.x += high.x - low.x + 1;
    bottom = std::min(bottom, corner.y - (high.y - low.y) - 1);
  }
  return points;
}

Map graph_map(const LabelledGraph& graph, std::span<const Point> points) {
  if (points.empty()) {
    return {.sites = std::vector<std::optional<MapItem>>(graph.labels.size())};
  }
  if (points.size() > most_nodes_drawn) {
    return node_raster(points);
  }
  Map map{.layers = {{.name = "nodes"}}};
  for (std::size_t node = 0; node < points.size(); ++node) {
    map.sites.emplace_back(MapItem{.index = node});
    map.layers[0].shapes.push_back({.parts = {{points[node]}}, .label = graph.domain.sites[node]});
  }
  constexpr std::size_t most_edges_drawn = 15'000;  // More would hide the nodes.
  if (!graph.edges.empty() && graph.edges.size() <= most_edges_drawn) {
    Shape lines;
    for (const SiteEdge& edge : graph.edges) {
      lines.parts.push_back({points[edge.from], points[edge.to]});
    }
    map.layers.push_back(
        {.name = "edges", .kind = Layer::Kind::lines, .shapes = {std::move(lines)}});
  }
  return map;
}

}  // namespace sonde
