#pragma once

#include <string>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/core/table.h"

namespace sonde {

/// How far from their centre lon,lat positions may lie. Within it, no distance is off by 0.5%.
inline constexpr double widest_radius_m = 1'000'000;

struct Positions {
  std::vector<Point> given;   ///< x,y or lon,lat, as written.
  std::vector<Point> planar;  ///< x,y as written, or metres east and north of the centre.
  bool geographic = false;
};

/// The columns that read_positions() looks for.
[[nodiscard]] std::vector<std::string> position_columns();

/// One position a row, from x,y or else from WGS 84 degrees, which get an azimuthal equidistant
/// projection about their centre. Throws InputError.
[[nodiscard]] Positions read_positions(const Table& table);

}  // namespace sonde
