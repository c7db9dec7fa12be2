#include "sonde/scenarios/sources/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "sonde/core/geodata/reading.h"
#include "sonde/core/geodata/side_files.h"
#include "sonde/sim/world/bank.h"

namespace sonde {
namespace {

Raster read_signals(gdal::Grid& grid, const Options& options) {
  if (grid.columns * grid.rows > most_scene_cells ||
      grid.block_cells > std::size_t{64} * most_scene_cells) {
    throw gdal::Refusal(
        fmt::format("its {} by {} cells, or its tiles, are too many: the limit is "
                    "{} cells; crop or coarsen it",
                    grid.columns, grid.rows, most_scene_cells));
  }
  Raster scene{.step = {1, -1}, .columns = grid.columns};
  const Point step{grid.column_step.x, grid.row_step.y};
  if (grid.column_step.y == 0 && grid.row_step.x == 0 && is_finite(grid.corner) &&
      std::isnormal(step.x * step.y)) {
    scene.corner = grid.corner;
    scene.step = step;
  }
  std::vector<double> values(grid.columns);
  for (std::size_t row = 0; row < grid.rows; ++row) {
    grid.read(row, 0, options.numbers("no_data"), values);
    for (const double value : values) {
      scene.values.push_back(std::abs(value) <= largest_real
                                 ? static_cast<float>(value)
                                 : std::numeric_limits<float>::quiet_NaN());
    }
  }
  return scene;
}

/// Where boxes with this side start: at even steps from either end.
std::vector<std::uint32_t> box_starts(std::uint32_t side, std::uint32_t length,
                                      std::uint32_t overlap) {
  const std::uint32_t stride = std::bit_floor(std::max(side / overlap, 1U));
  std::vector<std::uint32_t> starts;
  for (std::uint32_t start = 0; start + side <= length; ++start) {
    if (start % stride == 0 || (length - start) % stride == 0) {
      starts.push_back(start);
    }
  }
  return starts;
}

}  // namespace

Raster read_scene(const Options& options) {
  if (options.has("raster") == options.has("width") ||
      (options.has("raster") && options.has("height"))) {
    options.fail("width", "give either 'width', with 'height' for two dimensions, or a 'raster'");
  }
  if (options.has("raster") != options.has("threshold")) {
    options.fail("threshold",
                 "'raster' and 'threshold' go together: cells at or above it are the sources");
  }
  if (options.has("raster")) {
    return geodata::read_local(options.file("raster"), [&](const std::filesystem::path& file) {
      const gdal::GridChoice choice{
          .variable = options.has("variable") ? options.text("variable") : "",
          .band = options.has("band") ? static_cast<int>(options.integer("band")) : 0};
      return read_signals(*gdal::library().open_grid(file, side_files(file), choice), options);
    });
  }
  const auto columns = static_cast<std::size_t>(options.integer("width"));
  const auto rows = static_cast<std::size_t>(options.has("height") ? options.integer("height") : 1);
  if (columns * rows > most_scene_cells) {
    options.fail("height", fmt::format("{} by {} cells are over the limit of {}", columns, rows,
                                       most_scene_cells));
  }
  // A line is drawn as a strip.
  return {.step = {1, rows == 1 ? -static_cast<double>(columns) / 16 : 1},
          .columns = columns,
          .values = std::vector<float>(columns * rows)};
}

std::vector<SensedBox> sensed_boxes(const Raster& scene, const Options& options) {
  const auto columns = static_cast<std::uint32_t>(scene.columns);
  const auto rows = static_cast<std::uint32_t>(scene.rows());
  const std::uint32_t usual = rows == 1 || columns == 1 ? most_scene_cells : 2;
  const std::uint32_t overlap =
      options.has("overlap") ? static_cast<std::uint32_t>(options.integer("overlap")) : usual;
  std::vector<SensedBox> boxes;
  for (std::uint32_t width = 1, height = 1; width < columns || height < rows;) {
    const std::vector<std::uint32_t> lefts = box_starts(width, columns, overlap);
    for (const std::uint32_t row : box_starts(height, rows, overlap)) {
      for (const std::uint32_t column : lefts) {
        boxes.push_back({column, row, width, height});
      }
    }
    if (height == rows || (width <= height && width < columns)) {
      width = std::min(2 * width, columns);
    } else {
      height = std::min(2 * height, rows);
    }
  }
  return boxes;
}

}  // namespace sonde
