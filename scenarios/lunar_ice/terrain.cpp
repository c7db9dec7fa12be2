#include "sonde/scenarios/lunar_ice/terrain.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "sonde/core/gdal/library.h"
#include "sonde/core/geodata/geodata.h"
#include "sonde/scenarios/common/relief.h"

namespace sonde {
namespace {

Point centre_of_cell(const Raster& cells, std::size_t cell) {
  const std::size_t row = cell / cells.columns;
  return {cells.corner.x + (static_cast<double>(cell % cells.columns) + 0.5) * cells.step.x,
          cells.corner.y + (static_cast<double>(row) + 0.5) * cells.step.y};
}

/// Rolling ground, 16 km square about the pole, with many small craters and a few large ones.
Raster cratered_ground(Key key) {
  constexpr std::size_t side = 160;
  constexpr double half_m = 8000;
  constexpr double relief_m = 25;
  constexpr int craters = 70;
  constexpr double least_radius_m = 300;
  constexpr double most_radius_m = 2000;

  Raster ground{.corner = {-half_m, -half_m},
                .step = {2 * half_m / side, 2 * half_m / side},
                .columns = side};
  const Relief relief({.longest = 4 * half_m, .shortest = 400, .hurst = 0.9}, key.child(0));
  for (std::size_t cell = 0; cell < side * side; ++cell) {
    ground.values.push_back(static_cast<float>(relief_m * relief(centre_of_cell(ground, cell))));
  }
  RandomStream random(key.child(1));
  for (int crater = 0; crater < craters; ++crater) {
    const Point centre{half_m * (2 * random.uniform() - 1), half_m * (2 * random.uniform() - 1)};
    // The number of craters above a size falls as its square. Worn ones are shallow.
    const double radius = std::min(least_radius_m / std::sqrt(1 - random.uniform()), most_radius_m);
    const double depth = radius * std::lerp(0.06, 0.24, random.uniform());
    const double rim = depth / 6;
    for (std::size_t cell = 0; cell < side * side; ++cell) {
      const double out = distance(centre_of_cell(ground, cell), centre) / radius;
      ground.values[cell] +=
          static_cast<float>(out < 1 ? rim - depth * (1 - out * out) : rim / (out * out * out));
    }
  }
  return ground;
}

bool is_south_polar(const Projection& plane) {
  if (!plane.on_a_globe()) {
    return true;
  }
  if (plane.own.geographic || plane.base.definition != plane.own.definition ||
      plane.origin != Point{}) {
    return false;
  }
  const Crs moon{.definition = "+proj=longlat +R=1737400", .geographic = true};
  try {
    return plane.from_plane({Point{}}, moon).front().y < -89.999;
  } catch (const gdal::Refusal&) {
    return false;  // It is on another body.
  }
}

}  // namespace

std::vector<Option> PolarTerrain::options() {
  using enum OptionType;
  std::vector<Option> options{
      {.name = "terrain",
       .type = file,
       .help = "heights in south polar stereographic: GeoTIFF, netCDF or ESRI ASCII"},
      {.name = "heights_above",
       .help = "what the terrain's heights start from: the sphere, or the plane at the pole",
       .fallback = "sphere",
       .choices = {"sphere", "plane"}},
      {.name = "seed",
       .type = integer,
       .help = "picks the made-up craters, if there is no terrain",
       .fallback = 1,
       .least = 0}};
  std::ranges::copy_if(geodata_options(), std::back_inserter(options),
                       [](const Option& option) { return option.name != "water_level"; });
  return options;
}

PolarTerrain PolarTerrain::read(const Options& options) {
  if (!options.has("terrain")) {
    return PolarTerrain(
        cratered_ground({.low = static_cast<std::uint64_t>(options.integer("seed"))}));
  }
  auto [heights, plane] = read_land(options, "terrain");
  constexpr double furthest_m = 500'000;
  if (!is_south_polar(plane) ||
      std::max({-plane.least.x, -plane.least.y, plane.most.x, plane.most.y}) > furthest_m) {
    options.fail("terrain",
                 "the 'terrain' must be in the Moon's south polar stereographic projection, with "
                 "the pole at 0, 0; reproject it, or take a part nearer the pole with 'window'");
  }
  if (heights.columns < 2 || heights.rows() < 2) {
    options.fail("terrain", "the 'terrain' needs at least two rows and two columns");
  }
  if (options.text("heights_above") == "plane") {
    for (std::size_t cell = 0; cell < heights.values.size(); ++cell) {
      heights.values[cell] += static_cast<float>(drop(centre_of_cell(heights, cell)));
    }
  }
  return PolarTerrain(std::move(heights));
}

PolarTerrain::PolarTerrain(Raster heights)
    : heights_(std::move(heights)),
      cell_m_(std::min(std::abs(heights_.step.x), std::abs(heights_.step.y))),
      lowest_m_(std::numeric_limits<double>::infinity()) {
  const Point first = centre_of_cell(heights_, 0);
  const Point last = centre_of_cell(heights_, heights_.values.size() - 1);
  least_ = {std::min(first.x, last.x), std::min(first.y, last.y)};
  most_ = {std::max(first.x, last.x), std::max(first.y, last.y)};
  for (const float height : heights_.values) {
    lowest_m_ = height < lowest_m_ ? height : lowest_m_;
  }
}

double PolarTerrain::height(Point at) const {
  const auto locate = [](double offset, std::size_t count) {
    const double along = std::clamp(offset - 0.5, 0.0, static_cast<double>(count - 1));
    const std::size_t cell = std::min(static_cast<std::size_t>(along), count - 2);
    return std::pair(cell, along - static_cast<double>(cell));
  };
  const auto [column, across] =
      locate((at.x - heights_.corner.x) / heights_.step.x, heights_.columns);
  const auto [row, up] = locate((at.y - heights_.corner.y) / heights_.step.y, heights_.rows());
  const float* near = &heights_.values[row * heights_.columns + column];
  const float* next = near + heights_.columns;
  return (1 - up) * (near[0] + across * (near[1] - near[0])) +
         up * (next[0] + across * (next[1] - next[0]));
}

PolarTerrain::Footing PolarTerrain::footing(Point at) const {
  const Point step{std::abs(heights_.step.x), std::abs(heights_.step.y)};
  // At an edge, it is that of the ground a cell further in.
  at = {std::max(least_.x + step.x, std::min(at.x, most_.x - step.x)),
        std::max(least_.y + step.y, std::min(at.y, most_.y - step.y))};
  const double here = height(at);
  const Point before{(here - height({at.x - step.x, at.y})) / step.x,
                     (here - height({at.x, at.y - step.y})) / step.y};
  const Point after{(height({at.x + step.x, at.y}) - here) / step.x,
                    (height({at.x, at.y + step.y}) - here) / step.y};
  const auto degrees = [](double gradient) { return std::atan(gradient) * 180 / std::numbers::pi; };
  return {degrees(distance(midpoint(before, after), {})), degrees(distance(before, after))};
}

double PolarTerrain::skyline(Point at, double above_m, double longitude) const {
  const Point toward{std::sin(longitude), std::cos(longitude)};
  const auto ahead = [&](double far) {
    return Point{at.x + far * toward.x, at.y + far * toward.y};
  };
  const auto to_edge = [](double from, double pace, double least, double most) {
    return std::abs((pace > 0 ? most : least) - from) / std::max(std::abs(pace), 1e-12);
  };
  const double edge = std::min(to_edge(at.x, toward.x, least_.x, most_.x),
                               to_edge(at.y, toward.y, least_.y, most_.y));
  const double eye = height(at) + above_m;
  const auto rise = [&](double far, double ground) {
    return (ground - drop(ahead(far)) - eye + drop(at)) / far;
  };

  const double to_limb = std::sqrt(2 * moon_radius_m * std::max(eye - lowest_m_, 0.0));
  double steepest = rise(std::max({edge, to_limb, cell_m_}), lowest_m_);
  // Far ground is sampled about as finely along the ray as rays are spaced.
  for (double far = cell_m_ / 2; far < edge; far += std::max(cell_m_ / 2, far / 100)) {
    steepest = std::max(steepest, rise(far, height(ahead(far))));
  }
  return std::atan(steepest);
}

}  // namespace sonde
