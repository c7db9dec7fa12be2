#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "sonde/core/geodata/geodata.h"
#include "sonde/core/geodata/reading.h"
#include "sonde/core/geodata/regrid.h"
#include "sonde/core/geodata/side_files.h"
#include "sonde/core/geodata/units.h"

namespace sonde {
namespace {

/// Marks a gap in many files that do not declare it, and would pass for deep water.
constexpr double customary_gap = -9999;

constexpr double deepest_sea_m = 11'100;

/// With less of a grid than this under water, its values could as well be depths.
constexpr double convincing_share_of_water = 0.8;

struct CellWindow {
  std::size_t first_column = 0;
  std::size_t first_row = 0;
  std::size_t columns = 0;
  std::size_t rows = 0;
};

CellWindow window_of(const gdal::Grid& grid, const geodata::Placement& placement,
                     const Options& options) {
  if (!options.has("window")) {
    return {.columns = grid.columns, .rows = grid.rows};
  }
  const std::vector<double> sides = options.numbers("window");
  if (sides.size() != 4 || sides[0] >= sides[2] || sides[1] >= sides[3]) {
    options.fail("window", "`window` must be [west, south, east, north]");
  }
  const auto [least, most] = geodata::extent_of(
      std::array{placement.cell({sides[0], sides[1]}), placement.cell({sides[0], sides[3]}),
                 placement.cell({sides[2], sides[1]}), placement.cell({sides[2], sides[3]})});
  const auto within = [](double at, std::size_t count) {
    return at > 0 ? static_cast<std::size_t>(std::min(at, static_cast<double>(count))) : 0;
  };
  CellWindow window{within(least.x, grid.columns), within(least.y, grid.rows)};
  window.columns = within(std::ceil(most.x), grid.columns) - window.first_column;
  window.rows = within(std::ceil(most.y), grid.rows) - window.first_row;
  if (window.columns == 0 || window.rows == 0) {
    const Point far =
        placement.position({static_cast<double>(grid.columns), static_cast<double>(grid.rows)});
    throw gdal::Refusal(
        fmt::format("`window` is outside the grid, which reaches from {:.8g}, {:.8g} to {:.8g}, "
                    "{:.8g}",
                    grid.corner.x, grid.corner.y, far.x, far.y));
  }
  return window;
}

void require_a_modest_size(const gdal::Grid& grid, const CellWindow& window) {
  if (window.columns * window.rows > geodata::most_cells) {
    throw gdal::Refusal(
        fmt::format("{} by {} cells are over the limit of {} million; take a part with `window`",
                    window.columns, window.rows, geodata::most_cells / 1'000'000));
  }
  if (grid.block_cells > geodata::most_cells) {
    throw gdal::Refusal(
        fmt::format("it is stored in blocks of over {} million cells; save it in smaller tiles",
                    geodata::most_cells / 1'000'000));
  }
}

/// Rounds upwards, so that no ground is lowered. The ends of a type's range only ever mark gaps.
float as_height(double metres) {
  if (std::isnan(metres) || std::abs(metres) > 1e30) {
    return std::numeric_limits<float>::quiet_NaN();
  }
  const auto height = static_cast<float>(metres);
  return height < metres ? std::nextafter(height, std::numeric_limits<float>::max()) : height;
}

Raster read_heights(gdal::Grid& grid, const CellWindow& window, double metres_up_per_value,
                    double water_level, const Options& options) {
  std::vector<double> gaps = options.numbers("no_data");
  gaps.push_back(customary_gap);
  Raster cells{.columns = window.columns};
  cells.values.reserve(window.columns * window.rows);
  std::vector<double> values(window.columns);
  for (std::size_t row = 0; row < window.rows; ++row) {
    grid.read(window.first_row + row, window.first_column, gaps, values);
    for (const double value : values) {
      cells.values.push_back(as_height(value * metres_up_per_value - water_level));
    }
  }
  return cells;
}

void require_a_seabed(std::span<const float> heights, std::optional<int> sign) {
  std::size_t known = 0;
  std::size_t wet = 0;
  float lowest = 0;
  for (const float height : heights) {
    known += std::isnan(height) ? 0 : 1;
    wet += height < 0 ? 1 : 0;
    lowest = std::min(lowest, height);
  }
  if (lowest < -deepest_sea_m) {
    throw gdal::Refusal(fmt::format(
        "it has a cell {:g} m deep, which no sea is; set `vertical_unit`, or `no_data` if that "
        "value marks a gap",
        -lowest));
  }
  const double share = static_cast<double>(wet) / static_cast<double>(known);
  if (wet == 0 || (!sign && share < convincing_share_of_water)) {
    throw gdal::Refusal(fmt::format(
        "read as {}, {:.0f}% of it is land; set `sign` to \"depth\" or \"elevation\", whichever "
        "its values are, and `water_level` if the surface is not at 0",
        sign == -1 ? "depths" : "elevations", 100 * (1 - share)));
  }
}

Bathymetry read_ground(const Options& options, std::string_view option, bool sea) {
  return geodata::read_local(options.file(option), [&](const std::filesystem::path& file) {
    const std::unique_ptr<gdal::Grid> grid = gdal::library().open_grid(
        file, side_files(file),
        {.variable = options.has("variable") ? options.text("variable") : "",
         .band = options.has("band") ? static_cast<int>(options.integer("band")) : 0});
    geodata::Placement placement{grid->corner, grid->column_step, grid->row_step};
    if (!is_finite(placement.corner) || !std::isnormal(placement.cell_area())) {
      throw gdal::Refusal("its corner or the size of its cells is not a usable number");
    }
    const CellWindow window = window_of(*grid, placement, options);
    require_a_modest_size(*grid, window);
    placement.corner = placement.position(
        {static_cast<double>(window.first_column), static_cast<double>(window.first_row)});

    const Crs crs = geodata::crs_of(*grid, file, options);
    const double metres = geodata::metres_per_value(*grid, crs, file, options);
    const std::optional<int> sign = geodata::stated_sign(*grid, options);
    Raster cells = read_heights(*grid, window, sign.value_or(1) * metres,
                                sea ? options.number("water_level") : 0, options);
    if (std::ranges::all_of(cells.values, [](float height) { return std::isnan(height); })) {
      throw gdal::Refusal("none of its cells has data");
    }
    if (sea) {
      require_a_seabed(cells.values, sign);
    }
    return geodata::on_a_true_plane(std::move(cells), placement, crs);
  });
}

}  // namespace

Bathymetry read_bathymetry(const Options& options, std::string_view option) {
  return read_ground(options, option, /*sea=*/true);
}

Bathymetry read_land(const Options& options, std::string_view option) {
  return read_ground(options, option, /*sea=*/false);
}

}  // namespace sonde
