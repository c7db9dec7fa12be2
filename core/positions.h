#pragma once

#include <span>
#include <string>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/core/table.h"

namespace sonde {

// Positions in lon,lat must fit a disc or a strip. Within either, no distance is off by 1%.
inline constexpr double widest_radius_m = 1'500'000;
inline constexpr double longest_strip_m = 5'000'000;
inline constexpr double widest_strip_m = 1'600'000;

struct Positions {
  std::vector<Point> given;   ///< x,y or lon,lat, as written.
  std::vector<Point> planar;  ///< x,y as written, or metres east and north of the centre.
  bool geographic = false;
};

/// Places on one plane the rows of a table and then `others`, all in lon,lat. Throws InputError.
[[nodiscard]] std::vector<Point> project_together(const Table& table, std::vector<Point> rows,
                                                  std::span<const Point> others);

/// The columns that read_positions() looks for.
[[nodiscard]] std::vector<std::string> position_columns();

/// One position a row, from x,y or else from WGS 84 degrees, which get an azimuthal equidistant
/// projection about their centre, or Cassini's along a long strip. Throws InputError.
[[nodiscard]] Positions read_positions(const Table& table);

/// The same from these columns of degrees, whatever their names.
[[nodiscard]] Positions read_degrees(const Table& table, std::size_t lon, std::size_t lat);

}  // namespace sonde
