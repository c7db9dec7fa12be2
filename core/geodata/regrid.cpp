#include "sonde/core/geodata/regrid.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/core/geodata/reading.h"

namespace sonde::geodata {
namespace {

constexpr float gap = std::numeric_limits<float>::quiet_NaN();

/// In cells: allows for a new cell's sides being slightly curved on the old grid.
constexpr double bulge = 0.01;

constexpr std::size_t rows_at_once = 128;

Point size_of(const Raster& cells) {
  return {static_cast<double>(cells.columns), static_cast<double>(cells.rows())};
}

float highest_around(const Raster& cells, const std::array<Point, 4>& corners) {
  const Point size = size_of(cells);
  if (!std::ranges::all_of(corners, [&](Point at) {
        return at.x >= bulge && at.y >= bulge && at.x + bulge < size.x && at.y + bulge < size.y;
      })) {
    return gap;
  }
  const auto [least, most] = extent_of(corners);
  const auto index = [](double at) { return static_cast<std::size_t>(at); };
  float highest = -std::numeric_limits<float>::infinity();
  for (std::size_t row = index(least.y - bulge); row <= index(most.y + bulge); ++row) {
    for (std::size_t column = index(least.x - bulge); column <= index(most.x + bulge); ++column) {
      const float height = cells.values[row * cells.columns + column];
      if (std::isnan(height)) {
        return gap;
      }
      highest = std::max(highest, height);
    }
  }
  return highest;
}

/// Where on the old grid the corners lie of some rows of new cells.
std::vector<Point> old_cells_at_corners(const Bathymetry& regridded, std::size_t first_row,
                                        std::size_t rows, const Placement& old) {
  const Raster& raster = regridded.elevation;
  std::vector<Point> corners;
  for (std::size_t row = first_row; row <= first_row + rows; ++row) {
    for (std::size_t column = 0; column <= raster.columns; ++column) {
      corners.push_back({raster.corner.x + static_cast<double>(column) * raster.step.x,
                         raster.corner.y + static_cast<double>(row) * raster.step.y});
    }
  }
  const Crs& own = regridded.projection.own;
  corners = regridded.projection.from_plane(std::move(corners), own);
  for (Point& corner : corners) {
    if (own.geographic) {  // The old grid may run from 0 to 360.
      corner.x = old.corner.x + std::remainder(corner.x - old.corner.x, 360);
    }
    corner = old.cell(corner);
  }
  return corners;
}

/// It has square cells, about as many as there were.
Bathymetry regrid(const Raster& cells, const Placement& placement, const Projection& projection) {
  const Point size{projection.most.x - projection.least.x, projection.most.y - projection.least.y};
  const double side = std::sqrt(size.x * size.y / static_cast<double>(cells.values.size()));
  const auto columns = static_cast<std::size_t>(std::ceil(size.x / side));
  const auto rows = static_cast<std::size_t>(std::ceil(size.y / side));
  Bathymetry regridded{.elevation = {.corner = {projection.least.x, projection.most.y},
                                     .step = {side, -side},
                                     .columns = columns},
                       .projection = projection};
  for (std::size_t first = 0; first < rows; first += rows_at_once) {
    const std::size_t count = std::min(rows_at_once, rows - first);
    const std::vector<Point> corners = old_cells_at_corners(regridded, first, count, placement);
    for (std::size_t row = 0; row < count; ++row) {
      const Point* upper = &corners[row * (columns + 1)];
      const Point* lower = upper + columns + 1;
      for (std::size_t i = 0; i < columns; ++i) {
        regridded.elevation.values.push_back(
            highest_around(cells, {upper[i], upper[i + 1], lower[i], lower[i + 1]}));
      }
    }
  }
  return regridded;
}

}  // namespace

Bathymetry on_a_true_plane(Raster cells, const Placement& placement, const Crs& crs) {
  const Point size = size_of(cells);
  const Projection projection = true_plane(
      crs, extent_of(std::array{placement.corner, placement.position({size.x, 0}),
                                placement.position({0, size.y}), placement.position(size)}));
  if (placement.column_step.y != 0 || placement.row_step.x != 0 ||
      projection.base.definition != crs.definition) {
    return regrid(cells, placement, projection);
  }
  cells.corner = projection.to_plane({placement.corner}, crs).front();
  cells.step = {placement.column_step.x * projection.scale.x,
                placement.row_step.y * projection.scale.y};
  return {std::move(cells), projection};
}

}  // namespace sonde::geodata
