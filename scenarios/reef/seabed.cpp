#include "sonde/scenarios/reef/seabed.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "sonde/scenarios/common/relief.h"

namespace sonde {
namespace {

constexpr double reef_side_m = 1200;
constexpr Point reef_corner{-975, -575};  // Puts 0,0 in the middle of a cell of the default size.

struct Pinnacle {
  Point centre;
  double radius = 0;
  double top = 0;  ///< An elevation.
};

std::vector<Pinnacle> draw_pinnacles(Key key) {
  RandomStream random(key);
  const auto between = [&](double least, double most) {
    return std::lerp(least, most, random.uniform());
  };
  std::vector<Pinnacle> pinnacles(12);
  for (Pinnacle& pinnacle : pinnacles) {
    pinnacle = {.centre = {between(-650, -150), reef_corner.y + between(0, reef_side_m)},
                .radius = between(15, 40),
                .top = between(-6, -1)};
  }
  return pinnacles;
}

/// The mean elevation so far from the shore: a beach, a shallow flat, then a slope that eases.
double reef_profile(double offshore_m) {
  constexpr double flat_m = 120;
  return offshore_m < flat_m ? -offshore_m / 50
                             : -flat_m / 50 + 55 * std::expm1((flat_m - offshore_m) / 800);
}

}  // namespace

Raster fringing_reef(Key key) {
  constexpr std::size_t cells = 240;
  constexpr double cell_m = reef_side_m / cells;
  const Relief bays({.longest = 1200, .shortest = 300}, key.child(0));
  const Relief spurs({.longest = 300, .shortest = 30}, key.child(1));
  const std::vector<Pinnacle> pinnacles = draw_pinnacles(key.child(2));
  Raster elevation{.corner = reef_corner, .step = {cell_m, cell_m}, .columns = cells};
  for (std::size_t row = 0; row < cells; ++row) {
    const double y = reef_corner.y + (static_cast<double>(row) + 0.5) * cell_m;
    const double shore = -900 + 50 * bays({0, y});
    for (std::size_t column = 0; column < cells; ++column) {
      const double x = reef_corner.x + (static_cast<double>(column) + 0.5) * cell_m;
      // Spurs and grooves run down the slope, and fade toward the shore.
      const double roughness = std::clamp((x - shore) / 200, 0.2, 1.5);
      double height = reef_profile(x - shore) + roughness * spurs({x / 3, y});
      for (const auto& [centre, radius, top] : pinnacles) {
        const double away = distance(centre, {x, y}) / radius;
        height += std::max(top - height, 0.0) * std::exp(-away * away * away);
      }
      elevation.values.push_back(static_cast<float>(height));
    }
  }
  return elevation;
}

Raster with_walls_raised(const Raster& elevation, double degrees) {
  const double gradient = std::tan(degrees * std::numbers::pi / 180);
  Raster raised = elevation;
  const auto compare = [&](std::size_t a, std::size_t b, double run) {
    if (std::abs(elevation.values[a] - elevation.values[b]) > gradient * std::abs(run)) {
      raised.values[a] = std::max(raised.values[a], 0.0F);
      raised.values[b] = std::max(raised.values[b], 0.0F);
    }
  };
  for (std::size_t cell = 0; cell < elevation.values.size(); ++cell) {
    if (cell % elevation.columns > 0) {
      compare(cell, cell - 1, elevation.step.x);
    }
    if (cell >= elevation.columns) {
      compare(cell, cell - elevation.columns, elevation.step.y);
    }
  }
  return raised;
}

}  // namespace sonde
