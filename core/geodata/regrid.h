#pragma once

#include <cstddef>
#include <vector>

#include "sonde/core/geodata/geodata.h"

namespace sonde::geodata {

inline constexpr std::size_t most_cells = 50'000'000;

/// Places columns and rows in a file's coordinates. They may be turned or skewed.
struct Placement {
  Point corner;
  Point column_step;
  Point row_step;

  [[nodiscard]] double cell_area() const {
    return column_step.x * row_step.y - column_step.y * row_step.x;
  }

  /// A cell's x is its column and its y is its row, with fractions.
  [[nodiscard]] Point position(Point cell) const {
    return {corner.x + cell.x * column_step.x + cell.y * row_step.x,
            corner.y + cell.x * column_step.y + cell.y * row_step.y};
  }

  [[nodiscard]] Point cell(Point position) const {
    const Point offset{position.x - corner.x, position.y - corner.y};
    return {(offset.x * row_step.y - offset.y * row_step.x) / cell_area(),
            (offset.y * column_step.x - offset.x * column_step.y) / cell_area()};
  }
};

/// Lays cells on a plane in true metres; their own corner and step are ignored. Where their grid is
/// true enough they are kept. Otherwise a new cell is as high as the highest that it may overlap.
[[nodiscard]] Bathymetry on_a_true_plane(Raster cells, const Placement& placement, const Crs& crs);

}  // namespace sonde::geodata
