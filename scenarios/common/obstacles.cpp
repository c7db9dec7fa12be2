#include "sonde/scenarios/common/obstacles.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "sonde/scenarios/common/obstacles/corridor.h"
#include "sonde/scenarios/common/obstacles/edge_tree.h"
#include "sonde/scenarios/common/obstacles/ground_cells.h"

namespace sonde {
namespace {

/// Polygons are owners 1 and up, since the cells' shore is owner 0.
std::vector<plane::Edge> edges_of(std::span<const Shape> polygons) {
  std::vector<plane::Edge> edges;
  for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon) {
    for (const std::vector<Point>& ring : polygons[polygon].parts) {
      for (std::size_t i = 0; i < ring.size(); ++i) {
        edges.push_back({{ring[i], ring[(i + 1) % ring.size()]}, polygon + 1});
      }
    }
  }
  return edges;
}

Raster one_deep_cell(Point least, Point most) {
  return {.corner = least, .step = plane::between(least, most), .columns = 1, .values = {-1}};
}

}  // namespace

struct Obstacles::Index {
  plane::GroundCells cells;
  std::optional<plane::EdgeTree> polygons;
  std::optional<plane::EdgeTree> edges;  ///< Of cells and polygons. None if all cells are ground.

  [[nodiscard]] bool covers(Point point) const {
    return cells.covers(point) || (polygons && polygons->encloses(point));
  }
};

Obstacles::Obstacles(std::span<const Shape> polygons, Point least, Point most)
    : Obstacles(one_deep_cell(least, most), 0, polygons) {}

Obstacles::Obstacles(const Raster& elevation, double level, std::span<const Shape> polygons) {
  Index index{.cells = {elevation, level}};
  std::vector<plane::Edge> edges = index.cells.shore();
  if (std::vector<plane::Edge> drawn = edges_of(polygons); !drawn.empty()) {
    edges.insert(edges.end(), drawn.begin(), drawn.end());
    index.polygons.emplace(std::move(drawn));
  }
  if (!edges.empty()) {
    index.edges.emplace(std::move(edges));
  }
  index_ = std::make_shared<const Index>(std::move(index));
}

double Obstacles::risk(const Leg& leg, double clearance) const {
  if (leg.from_sd == 0 && leg.to_sd == 0) {
    return hit(leg.from, leg.to, clearance) ? 1 : 0;
  }
  if (index_->cells.covers(leg.to) || index_->covers(leg.from)) {
    return 1;
  }
  return plane::corridor_risk(*index_->edges, leg, clearance);
}

bool Obstacles::hit(Point from, Point to, double clearance) const {
  return index_->cells.covers(to) || index_->covers(from) ||
         index_->edges->within({from, to}, clearance);
}

std::vector<Shape> Obstacles::outlines() const {
  if (!index_->edges) {
    return {};
  }
  std::multimap<std::tuple<std::size_t, double, double>, Point> leads_to;
  for (const auto& [segment, owner] : index_->edges->edges()) {
    leads_to.insert({{owner, segment.from.x, segment.from.y}, segment.to});
  }
  std::vector<Shape> outlines;
  while (!leads_to.empty()) {
    const auto [owner, x, y] = leads_to.begin()->first;
    std::vector<Point> line{{x, y}};
    while (const auto edge = leads_to.extract({owner, line.back().x, line.back().y})) {
      line.push_back(edge.mapped());
    }
    outlines.push_back({.parts = {std::move(line)}});
  }
  return outlines;
}

}  // namespace sonde
