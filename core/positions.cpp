#include "sonde/core/positions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <numbers>
#include <optional>
#include <span>
#include <utility>

namespace sonde {
namespace {

constexpr double equator_radius_m = 6'378'137;
constexpr double mean_radius_m = 6'371'009;
constexpr double eccentricity_squared = 6.69437999014e-3;
constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr double largest_coordinate = 1e15;

/// From the Earth's centre, with z to the north pole and x to longitude 0.
struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;
};

double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

Vector upward(Point degrees) {
  const double lon = degrees.x * radians_per_degree;
  const double lat = degrees.y * radians_per_degree;
  return {std::cos(lat) * std::cos(lon), std::cos(lat) * std::sin(lon), std::sin(lat)};
}

/// The point of the ellipsoid at which `up` is the vertical.
Vector on_surface(Vector up) {
  const double radius = equator_radius_m / std::sqrt(1 - eccentricity_squared * up.z * up.z);
  return {radius * up.x, radius * up.y, radius * (1 - eccentricity_squared) * up.z};
}

/// Averages directions, since degrees jump at the antimeridian and the poles.
Point centre_of(std::span<const Point> degrees) {
  Vector sum;
  for (const Point point : degrees) {
    const Vector up = upward(point);
    sum = {sum.x + up.x, sum.y + up.y, sum.z + up.z};
  }
  return {std::atan2(sum.y, sum.x) / radians_per_degree,
          std::atan2(sum.z, std::hypot(sum.x, sum.y)) / radians_per_degree};
}

/// Keeps the bearing from the centre, and the distance along the surface.
Point project(Point degrees, Point centre) {
  const Vector up = upward(centre);
  const Vector origin = on_surface(up);
  const Vector point = on_surface(upward(degrees));
  const Vector chord{point.x - origin.x, point.y - origin.y, point.z - origin.z};

  const double bearing = std::atan2(dot(chord, upward({centre.x + 90, 0})),
                                    dot(chord, upward({centre.x, centre.y + 90})));
  const double half_angle = std::acos(std::clamp(dot(up, upward(degrees)), -1.0, 1.0)) / 2;
  const double arc_per_chord = half_angle > 0 ? half_angle / std::sin(half_angle) : 1;
  const double distance_m = std::sqrt(dot(chord, chord)) * arc_per_chord;
  return {distance_m * std::sin(bearing), distance_m * std::cos(bearing)};
}

struct Farthest {
  std::size_t row = 0;
  double distance_m = 0;
};

Farthest farthest_from(Point centre, std::span<const Point> degrees) {
  Farthest farthest;
  for (std::size_t row = 0; row < degrees.size(); ++row) {
    if (const double distance_m = distance(project(degrees[row], centre), {});
        distance_m > farthest.distance_m) {
      farthest = {row, distance_m};
    }
  }
  return farthest;
}

/// Cassini's projection about the great circle from `end` to the position farthest from it, which
/// keeps distances along that line and away from it. Nothing if the positions form no such strip.
std::optional<std::vector<Point>> along_a_strip(std::span<const Point> degrees, Point end) {
  const Point middle = centre_of(std::array{end, degrees[farthest_from(end, degrees).row]});
  const Point to_end = project(end, middle);
  const double heading = std::atan2(to_end.y, to_end.x);
  std::vector<Point> planar;
  for (const Point position : degrees) {
    const Point point = project(position, middle);
    const double arc = distance(point, {}) / mean_radius_m;
    const double turn = std::atan2(point.y, point.x) - heading;
    const double along = mean_radius_m * std::atan2(std::sin(arc) * std::cos(turn), std::cos(arc));
    const double across = mean_radius_m * std::asin(std::sin(arc) * std::sin(turn));
    if (std::abs(along) > longest_strip_m / 2 || std::abs(across) > widest_strip_m / 2) {
      return std::nullopt;
    }
    planar.push_back({along * std::cos(heading) - across * std::sin(heading),
                      along * std::sin(heading) + across * std::cos(heading)});
  }
  return planar;
}

std::vector<Point> projected(const Table& table, std::span<const Point> degrees) {
  const Point centre = centre_of(degrees);
  const Farthest outlier = farthest_from(centre, degrees);
  if (outlier.distance_m <= widest_radius_m) {
    std::vector<Point> planar(degrees.size());
    std::ranges::transform(degrees, planar.begin(),
                           [&](Point point) { return project(point, centre); });
    return planar;
  }
  if (auto planar = along_a_strip(degrees, degrees[outlier.row])) {
    return *std::move(planar);
  }
  throw InputError(
      outlier.row < table.rows() ? table.where(outlier.row) : table.where_header(),
      fmt::format("this position is {:.0f} km from the centre of them all, over the limit of {} km "
                  "for lon,lat that fit no strip of {} by {} km; correct it, or give projected x,y",
                  outlier.distance_m / 1000, widest_radius_m / 1000, longest_strip_m / 1000,
                  widest_strip_m / 1000));
}

std::optional<std::size_t> find_any(const Table& table, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const auto column = table.find(name)) {
      return column;
    }
  }
  return std::nullopt;
}

std::vector<double> numbers_within(const Table& table, std::size_t column, double least,
                                   double most) {
  std::vector<double> numbers = table.numbers(column);
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    if (numbers[row] < least || numbers[row] > most) {
      table.fail(row, column, fmt::format("is not from {:g} to {:g}", least, most));
    }
  }
  return numbers;
}

std::vector<Point> paired(const std::vector<double>& x, const std::vector<double>& y) {
  std::vector<Point> points(x.size());
  std::ranges::transform(x, y, points.begin(), [](double a, double b) { return Point{a, b}; });
  return points;
}

}  // namespace

std::vector<Point> project_together(const Table& table, std::vector<Point> rows,
                                    std::span<const Point> others) {
  rows.insert(rows.end(), others.begin(), others.end());
  return projected(table, rows);
}

std::vector<std::string> position_columns() {
  return {"x", "y", "lon", "long", "lng", "longitude", "lat", "latitude"};
}

Positions read_positions(const Table& table) {
  const auto lon = find_any(table, {"lon", "longitude", "long", "lng"});
  const auto lat = find_any(table, {"lat", "latitude"});
  const bool has_xy = table.find("x") && table.find("y");
  if ((!lon && !lat) || (has_xy && !table.renamed("lon"))) {
    const auto x =
        numbers_within(table, table.column("x"), -largest_coordinate, largest_coordinate);
    const auto y =
        numbers_within(table, table.column("y"), -largest_coordinate, largest_coordinate);
    return {.given = paired(x, y), .planar = paired(x, y)};
  }
  const std::size_t east = lon ? *lon : table.column("lon");
  return read_degrees(table, east, lat ? *lat : table.column("lat"));
}

Positions read_degrees(const Table& table, std::size_t lon, std::size_t lat) {
  const auto east = numbers_within(table, lon, -180, 360);
  const auto north = numbers_within(table, lat, -90, 90);
  const std::vector<Point> degrees = paired(east, north);
  return {.given = degrees, .planar = projected(table, degrees), .geographic = true};
}

}  // namespace sonde
