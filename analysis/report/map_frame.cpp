#include "sonde/analysis/report/map_frame.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace sonde {
namespace {

constexpr double longer_side = 10'000;
constexpr double metres_per_degree = 111'195;

std::vector<Point> vertices_of(const Map& map) {
  std::vector<Point> vertices;
  for (const Layer& layer : map.layers) {
    for (const Shape& shape : layer.shapes) {
      for (const std::vector<Point>& part : shape.parts) {
        vertices.insert(vertices.end(), part.begin(), part.end());
      }
    }
    if (layer.kind == Layer::Kind::raster) {
      vertices.insert(vertices.end(), {layer.raster.corner, layer.raster.far_corner()});
    }
  }
  return vertices;
}

}  // namespace

MapFrame::MapFrame(const StoredMap& stored)
    : geographic_(stored.geographic),
      unit_(geographic_ ? "m" : stored.map.units.of(Units::coordinates)) {
  const std::vector<Point> vertices = vertices_of(stored.map);
  least_ = most_ = vertices.front();
  first_x_ = least_.x;
  for (const Point vertex : vertices) {
    const auto [x, y] = unwrapped(vertex);
    least_ = {std::min(least_.x, x), std::min(least_.y, y)};
    most_ = {std::max(most_.x, x), std::max(most_.y, y)};
  }
  if (geographic_) {
    squeeze_ = std::cos(midpoint(least_, most_).y * std::numbers::pi / 180);
  }
  if (const double side = std::max((most_.x - least_.x) * squeeze_, most_.y - least_.y); side > 0) {
    scale_ = longer_side / side;
  }
}

Point MapFrame::unwrapped(Point point) const {
  return {geographic_ ? first_x_ + std::remainder(point.x - first_x_, 360) : point.x, point.y};
}

Point MapFrame::on_page(Point point) const {
  const auto [x, y] = unwrapped(point);
  return {std::round((x - least_.x) * squeeze_ * scale_), std::round((most_.y - y) * scale_)};
}

Value::List MapFrame::pair(Point point) const {
  const auto [x, y] = on_page(point);
  return {std::int64_t{std::lround(x)}, std::int64_t{std::lround(y)}};
}

Value MapFrame::describe() const {
  const Point size = on_page({most_.x, least_.y});
  Value frame = Value::Map{{"width", size.x},
                           {"height", size.y},
                           {"length", (geographic_ ? metres_per_degree : 1) / scale_},
                           {"unit", unit_}};
  if (geographic_) {
    const Point centre = midpoint(least_, most_);
    frame.set("centre", Value::List{std::remainder(centre.x, 360), centre.y});
  }
  return frame;
}

}  // namespace sonde
