#pragma once

#include <algorithm>

#include "sonde/core/geometry.h"

namespace sonde::plane {

[[nodiscard]] inline Point sum(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
[[nodiscard]] inline Point between(Point from, Point to) { return {to.x - from.x, to.y - from.y}; }
[[nodiscard]] inline Point scaled(Point a, double by) { return {a.x * by, a.y * by}; }
[[nodiscard]] inline Point turned_left(Point a) { return {-a.y, a.x}; }
[[nodiscard]] inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }

struct Segment {
  Point from;
  Point to;

  [[nodiscard]] Point span() const { return between(from, to); }
  [[nodiscard]] Point at(double share) const { return sum(from, scaled(span(), share)); }

  /// Positive to the left, and negative to the right.
  [[nodiscard]] double side(Point point) const {
    return dot(turned_left(span()), between(from, point));
  }
};

[[nodiscard]] inline double squared_distance(const Segment& segment, Point point) {
  const Point span = segment.span();
  const Point offset = between(segment.from, point);
  const double along = dot(offset, span);
  const double share = along > 0 ? std::min(along / dot(span, span), 1.0) : 0;
  const Point gap = between(scaled(span, share), offset);
  return dot(gap, gap);
}

[[nodiscard]] inline double squared_distance(const Segment& a, const Segment& b) {
  const auto straddles = [](const Segment& line, const Segment& other) {
    return (line.side(other.from) > 0) != (line.side(other.to) > 0);
  };
  if (straddles(a, b) && straddles(b, a)) {
    return 0;
  }
  return std::min({squared_distance(a, b.from), squared_distance(a, b.to),
                   squared_distance(b, a.from), squared_distance(b, a.to)});
}

}  // namespace sonde::plane
