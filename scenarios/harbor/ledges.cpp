#include "sonde/scenarios/harbor/ledges.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace sonde {
namespace {

using std::numbers::pi;

constexpr double floor_m = -22;
constexpr double contour_m = -15;

/// An ellipse where it meets the contour.
struct Ledge {
  Point centre;
  Point along;  ///< Of length 1.
  double half_length = 0;
  double half_width = 0;

  /// The square of the distance from the centre, with the contour at 1.
  [[nodiscard]] double remoteness(Point point) const {
    const double dx = point.x - centre.x;
    const double dy = point.y - centre.y;
    const double u = (dx * along.x + dy * along.y) / half_length;
    const double v = (dy * along.x - dx * along.y) / half_width;
    return u * u + v * v;
  }
};

/// Adds a quarter circle of ledges, from the angle `ahead` one way round: `turn` is 1 or -1.
void add_arc(std::vector<Ledge>& ledges, Point centre, double radius, double ahead, double turn,
             RandomStream& random) {
  const auto between = [&](double least, double most) {
    return least + (most - least) * random.uniform();
  };
  const auto channel = [&](bool wide) { return wide ? between(70, 100) : between(30, 45); };
  const double quarter = radius * pi / 2;
  double covered = channel(false) / 2;
  for (bool wide = true; covered < quarter - 50; wide = !wide) {
    const double length = std::min(between(110, 190), quarter - covered);
    const double angle = ahead + turn * (covered + length / 2) / radius;
    const double out = radius + between(-15, 15);
    const double heading = angle + pi / 2 + between(-0.25, 0.25);
    ledges.push_back(
        {.centre = {centre.x + out * std::cos(angle), centre.y + out * std::sin(angle)},
         .along = {std::cos(heading), std::sin(heading)},
         .half_length = length / 2,
         .half_width = between(30, 50)});
    covered += length + channel(wide);
  }
}

}  // namespace

Raster open_seabed() {
  constexpr double reach = 600;
  constexpr std::size_t cells = 240;
  return {.corner = {-reach, -reach},
          .step = {2 * reach / cells, 2 * reach / cells},
          .columns = cells,
          .values = std::vector<float>(cells * cells, floor_m)};
}

void raise_ledges(Raster& elevation, Point centre, Side side, Key key) {
  RandomStream random(key.child(static_cast<std::uint64_t>(side)));
  const double ahead = side == Side::south_west ? 5 * pi / 4 : pi / 4;
  std::vector<Ledge> ledges;
  for (const double radius : {220.0, 440.0}) {
    add_arc(ledges, centre, radius, ahead, 1, random);
    add_arc(ledges, centre, radius, ahead, -1, random);
  }
  constexpr double foot = 8;  // The remoteness at which a ledge ends.
  for (std::size_t cell = 0; cell < elevation.values.size(); ++cell) {
    const std::size_t row = cell / elevation.columns;
    const Point point{elevation.corner.x +
                          (static_cast<double>(cell % elevation.columns) + 0.5) * elevation.step.x,
                      elevation.corner.y + (static_cast<double>(row) + 0.5) * elevation.step.y};
    double nearest = foot;
    for (const Ledge& ledge : ledges) {
      nearest = std::min(nearest, ledge.remoteness(point));
    }
    if (float& value = elevation.values[cell]; nearest < foot && !std::isnan(value)) {
      value = std::max(
          value, static_cast<float>(floor_m + (contour_m - floor_m) * std::exp2(1 - nearest)));
    }
  }
}

}  // namespace sonde
