#include "sonde/scenarios/common/sea_map.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace sonde {
namespace {

struct Box {
  Point least;
  Point most;

  [[nodiscard]] std::vector<Point> corners() const {
    return {least, {most.x, least.y}, most, {least.x, most.y}};
  }

  [[nodiscard]] Point nearest(Point point) const {
    return {std::clamp(point.x, least.x, most.x), std::clamp(point.y, least.y, most.y)};
  }
};

/// The depths within a box on the plane, on a grid in `shown`.
Layer depth_layer(const SeaChart& chart, const Box& box, const Crs& shown) {
  constexpr std::size_t cells = 200;
  const std::vector<Point> corners = chart.projection.from_plane(box.corners(), shown);
  const auto [west, east] = std::ranges::minmax(corners, {}, &Point::x);
  const auto [south, north] = std::ranges::minmax(corners, {}, &Point::y);
  Raster depths{.corner = {west.x, south.y},
                .step = {(east.x - west.x) / cells, (north.y - south.y) / cells},
                .columns = cells};
  std::vector<Point> centres;
  for (std::size_t row = 0; row < cells; ++row) {
    for (std::size_t column = 0; column < cells; ++column) {
      centres.push_back({west.x + (static_cast<double>(column) + 0.5) * depths.step.x,
                         south.y + (static_cast<double>(row) + 0.5) * depths.step.y});
    }
  }
  for (const Point centre : chart.projection.to_plane(std::move(centres), shown)) {
    depths.values.push_back(static_cast<float>(chart.depth_at(centre)));
  }
  return {.name = "depth (m)", .kind = Layer::Kind::raster, .raster = std::move(depths)};
}

bool encloses(std::span<const Point> ring, Point point) {
  bool inside = false;
  for (Point from = ring.back(); const Point to : ring) {
    inside ^= (from.y > point.y) != (to.y > point.y) &&
              point.x < std::lerp(from.x, to.x, (point.y - from.y) / (to.y - from.y));
    from = to;
  }
  return inside;
}

/// The outlines that come into the box, held within it. One around the start is the water's edge,
/// so what lies outside it is filled.
void add_obstacles(Map& map, const Obstacles& obstacles, const Box& box, Point start) {
  Layer layer{.name = "obstacles", .kind = Layer::Kind::polygons};
  for (const Shape& outline : obstacles.outlines()) {
    for (std::vector<Point> ring : outline.parts) {
      std::ranges::transform(ring, ring.begin(), [&](Point point) { return box.nearest(point); });
      ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
      const auto [west, east] = std::ranges::minmax(ring, {}, &Point::x);
      const auto [south, north] = std::ranges::minmax(ring, {}, &Point::y);
      if (west.x < east.x && south.y < north.y && ring.size() > 2) {
        layer.shapes.push_back(encloses(ring, start) ? Shape{.parts = {box.corners(), ring}}
                                                     : Shape{.parts = {ring}});
      }
    }
  }
  if (!layer.shapes.empty()) {
    map.layers.push_back(std::move(layer));
  }
}

void add_sites(Map& map, const Domain& domain, std::span<const Site> sites) {
  Layer layer{.name = "sites"};
  map.sites.resize(domain.sites.size());
  for (const Site site : sites) {
    map.sites[index(site)] = {.layer = map.layers.size(), .index = layer.shapes.size()};
    layer.shapes.push_back(
        {.parts = {{domain.positions[index(site)]}}, .label = domain.sites[index(site)]});
  }
  map.layers.push_back(std::move(layer));
}

}  // namespace

void add_sea_map(Scenario& scenario, const SeaChart& chart, const Obstacles& obstacles,
                 const Lattice& area, std::span<const Site> sites) {
  const Projection& plane = chart.projection;
  const Crs shown = plane.on_a_globe() ? Crs::wgs84() : plane.own;
  const Point last = area.position(static_cast<Site>(area.size() - 1));
  const Box box{{area.first.x - area.spacing, area.first.y - area.spacing},
                {last.x + area.spacing, last.y + area.spacing}};
  Map map;
  if (chart.elevation) {
    map.layers.push_back(depth_layer(chart, box, shown));
  }
  add_obstacles(map, obstacles, box, chart.start);
  add_sites(map, *scenario.domain, sites);

  // One conversion for all, since each is slow to set up.
  std::vector<Point*> targets;
  targets.reserve(scenario.coordinates.size());
  for (Point& place : scenario.coordinates) {
    targets.push_back(&place);
  }
  for (Layer& layer : map.layers) {
    for (Shape& shape : layer.shapes) {
      for (std::vector<Point>& part : shape.parts) {
        std::ranges::transform(part, std::back_inserter(targets),
                               [](Point& point) { return &point; });
      }
    }
  }
  std::vector<Point> points(targets.size());
  std::ranges::transform(targets, points.begin(), [](const Point* point) { return *point; });
  points = plane.from_plane(std::move(points), shown);
  for (std::size_t at = 0; at < points.size(); ++at) {
    *targets[at] = points[at];
  }
  if (!shown.geographic && shown.metres_per_unit == 1) {
    map.units.by_quantity[Units::coordinates] = "m";
  }
  scenario.geographic = shown.geographic;
  scenario.map = std::move(map);
}

}  // namespace sonde
