#pragma once

#include <cmath>

namespace sonde {

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

[[nodiscard]] inline bool is_finite(Point point) {
  return std::isfinite(point.x) && std::isfinite(point.y);
}

[[nodiscard]] inline double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

[[nodiscard]] inline Point midpoint(Point a, Point b) { return {(a.x + b.x) / 2, (a.y + b.y) / 2}; }

}  // namespace sonde
