#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/core/geometry.h"

namespace sonde {

/// A point has one part of one vertex. A line may have several parts. A polygon's first part is its
/// outline and the rest are its holes; they may wind either way, and need not repeat a vertex.
struct Shape {
  std::vector<std::vector<Point>> parts;
  std::string label;

  bool operator==(const Shape&) const = default;
};

/// Equal cells, row after row. Cell 0 reaches from `corner` to `corner` plus `step`.
struct Raster {
  Point corner;
  Point step{1, 1};  ///< From one column, and one row, to the next. Either may be negative.
  std::size_t columns = 0;
  std::vector<float> values;  ///< NaN where there is no data.

  [[nodiscard]] std::size_t rows() const { return columns == 0 ? 0 : values.size() / columns; }

  [[nodiscard]] Point far_corner() const {
    return {corner.x + static_cast<double>(columns) * step.x,
            corner.y + static_cast<double>(rows()) * step.y};
  }

  bool operator==(const Raster& other) const {
    const auto same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return corner == other.corner && step == other.step && columns == other.columns &&
           std::ranges::equal(values, other.values, same);
  }
};

struct Layer {
  enum class Kind { points, lines, polygons, raster };
  static constexpr std::array<std::string_view, 4> kind_names{"points", "lines", "polygons",
                                                              "raster"};

  std::string name;  ///< For the legend: "exits".
  Kind kind = Kind::points;
  std::vector<Shape> shapes;  ///< Unless it is a raster.
  Raster raster;
  bool landmark = false;  ///< For points: drawn boldly over all else, rather than as a backdrop.

  [[nodiscard]] std::string_view kind_name() const {
    return kind_names.at(static_cast<std::size_t>(kind));
  }

  /// How many shapes or cells it has.
  [[nodiscard]] std::size_t size() const {
    return kind == Kind::raster ? raster.values.size() : shapes.size();
  }

  bool operator==(const Layer&) const = default;
};

/// One shape, or one cell of a raster.
struct MapItem {
  std::size_t layer = 0;
  std::size_t index = 0;

  bool operator==(const MapItem&) const = default;
};

/// What a report's scale bars and colour bars are in, where the scenario knows it.
struct Units {
  static constexpr const char* coordinates = "x,y";

  std::map<std::string, std::string> by_quantity;  ///< An attribute's name, or `coordinates`.

  /// Empty if none is stated.
  [[nodiscard]] std::string of(const std::string& quantity) const {
    const auto found = by_quantity.find(quantity);
    return found == by_quantity.end() ? "" : found->second;
  }

  bool operator==(const Units&) const = default;
};

/// How a scenario looks, in the coordinates of its places. No planner or model reads it.
struct Map {
  std::vector<Layer> layers;  ///< Drawn rasters first, then polygons, lines and points.
  std::vector<std::optional<MapItem>> sites;  ///< What each site is, if it is on the map.
  Units units;

  /// The middle of a cell, or of the box around a shape.
  [[nodiscard]] Point centre(MapItem item) const;

  /// Throws std::invalid_argument if a vertex is not finite, a shape or a row of cells is
  /// incomplete, or a site is not among the layers.
  void check() const;

  bool operator==(const Map&) const = default;
};

}  // namespace sonde
