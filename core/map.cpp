#include "sonde/core/map.h"

#include <fmt/core.h>

#include <stdexcept>

namespace sonde {
namespace {

bool is_whole(const Shape& shape) {
  return !shape.parts.empty() && std::ranges::all_of(shape.parts, [](const auto& part) {
    return !part.empty() && std::ranges::all_of(part, is_finite);
  });
}

bool is_whole(const Layer& layer) {
  if (layer.kind != Layer::Kind::raster) {
    return std::ranges::all_of(layer.shapes, [](const Shape& shape) { return is_whole(shape); });
  }
  const Raster& raster = layer.raster;
  return raster.rows() > 0 && raster.values.size() % raster.columns == 0 &&
         is_finite(raster.corner) && is_finite(raster.step) && raster.step.x != 0 &&
         raster.step.y != 0;
}

}  // namespace

Point Map::centre(MapItem item) const {
  const Layer& layer = layers[item.layer];
  if (layer.kind == Layer::Kind::raster) {
    const auto& [corner, step, columns, values] = layer.raster;
    const std::size_t row = item.index / columns;
    return {corner.x + (static_cast<double>(item.index % columns) + 0.5) * step.x,
            corner.y + (static_cast<double>(row) + 0.5) * step.y};
  }
  const std::vector<Point>& part = layer.shapes[item.index].parts.front();
  const auto [west, east] = std::ranges::minmax(part, {}, &Point::x);
  const auto [south, north] = std::ranges::minmax(part, {}, &Point::y);
  return midpoint({west.x, south.y}, {east.x, north.y});
}

void Map::check() const {
  for (const Layer& layer : layers) {
    if (!is_whole(layer)) {
      throw std::invalid_argument(fmt::format(
          "the map's layer '{}' has an incomplete shape or row, or a position that is not finite",
          layer.name));
    }
  }
  for (const std::optional<MapItem>& site : sites) {
    if (site && (site->layer >= layers.size() || site->index >= layers[site->layer].size())) {
      throw std::invalid_argument("the map has a site that is in none of its layers");
    }
  }
}

}  // namespace sonde
