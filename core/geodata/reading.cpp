#include "sonde/core/geodata/reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "sonde/core/positions.h"

namespace sonde::geodata {
namespace {

constexpr double scale_tolerance = 0.005;
constexpr int lattice_side = 17;

/// How far one unit of each of the file's axes goes on the ground, at one place.
struct Stretch {
  Point metres_per_unit;
  double skew = 0;  ///< The cosine of the angle between the axes.
};

/// Row after row, so its middle point is the extent's.
std::vector<Point> lattice_over(const Extent& extent) {
  std::vector<Point> lattice;
  for (int row = 0; row < lattice_side; ++row) {
    for (int column = 0; column < lattice_side; ++column) {
      lattice.push_back({std::lerp(extent.least.x, extent.most.x, column / (lattice_side - 1.0)),
                         std::lerp(extent.least.y, extent.most.y, row / (lattice_side - 1.0))});
    }
  }
  return lattice;
}

std::vector<Stretch> stretches_at(std::span<const Point> places, const Projection& local) {
  const double step = local.own.geographic ? 1e-4 : 10 / local.own.metres_per_unit;
  std::vector<Point> triples;
  for (const Point at : places) {
    triples.insert(triples.end(), {at, {at.x + step, at.y}, {at.x, at.y + step}});
  }
  triples = local.to_plane(std::move(triples), local.own);
  std::vector<Stretch> stretches;
  for (std::size_t i = 0; i < triples.size(); i += 3) {
    const double east = distance(triples[i], triples[i + 1]);
    const double north = distance(triples[i], triples[i + 2]);
    const double diagonal = distance(triples[i + 1], triples[i + 2]);
    stretches.push_back({{east / step, north / step},
                         (east * east + north * north - diagonal * diagonal) / (2 * east * north)});
  }
  return stretches;
}

bool is_true(Point scale, std::span<const Stretch> stretches) {
  return std::ranges::all_of(stretches, [&](const Stretch& stretch) {
    return std::abs(stretch.metres_per_unit.x / scale.x - 1) <= scale_tolerance &&
           std::abs(stretch.metres_per_unit.y / scale.y - 1) <= scale_tolerance &&
           std::abs(stretch.skew) <= scale_tolerance;
  });
}

Projection unbounded_plane(const Crs& own, std::span<const Point> lattice) {
  Projection nominal{.own = own, .base = own, .scale = {own.metres_per_unit, own.metres_per_unit}};
  if (!nominal.on_a_globe()) {
    return nominal;
  }
  const Point centre = lattice[lattice.size() / 2];
  Projection local{.own = own, .base = gdal::library().crs_about(centre, own)};
  const auto is_near = [](Point point) { return distance(point, {}) <= widest_radius_m; };
  if (!std::ranges::all_of(local.to_plane({lattice.begin(), lattice.end()}, own), is_near)) {
    throw gdal::Refusal(fmt::format(
        "it reaches over {} km from its centre; take a part of it with `window`, or correct `crs`",
        widest_radius_m / 1000));
  }
  const std::vector<Stretch> stretches = stretches_at(lattice, local);
  if (!own.geographic && is_true(nominal.scale, stretches)) {
    return nominal;
  }
  if (const Point scale = stretches[stretches.size() / 2].metres_per_unit;
      is_true(scale, stretches)) {
    return {.own = own, .base = own, .origin = centre, .scale = scale};
  }
  return local;
}

}  // namespace

Extent extent_of(std::span<const Point> points) {
  const auto [west, east] = std::ranges::minmax(points, {}, &Point::x);
  const auto [south, north] = std::ranges::minmax(points, {}, &Point::y);
  return {{west.x, south.y}, {east.x, north.y}};
}

Projection true_plane(const Crs& own, const Extent& extent) {
  const std::vector<Point> lattice = lattice_over(extent);
  Projection projection = unbounded_plane(own, lattice);
  const Extent box = extent_of(projection.to_plane(lattice, own));
  projection.least = box.least;
  projection.most = box.most;
  return projection;
}

}  // namespace sonde::geodata
