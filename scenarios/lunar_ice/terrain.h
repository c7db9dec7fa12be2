#pragma once

#include <vector>

#include "sonde/core/map.h"
#include "sonde/core/options.h"

namespace sonde {

/// Ground near the Moon's south pole, in polar stereographic metres: the pole is the origin, +y is
/// longitude 0 and +x is 90 E. Heights are above the sphere, and bilinear between cells' centres.
class PolarTerrain {
 public:
  static constexpr double moon_radius_m = 1'737'400;

  /// In degrees, at the scale of a cell.
  struct Footing {
    double slope = 0;
    double roughness = 0;  ///< How far the slope bends from one cell to the next.
  };

  [[nodiscard]] static std::vector<Option> options();

  /// The user's `terrain`, or else made-up craters. Throws InputError.
  [[nodiscard]] static PolarTerrain read(const Options& options);

  /// It needs two rows and two columns.
  explicit PolarTerrain(Raster heights);

  /// How far the sphere lies under the plane that touches it at the pole.
  [[nodiscard]] static double drop(Point at) {
    return (at.x * at.x + at.y * at.y) / (2 * moon_radius_m);
  }

  /// The box around the cells' centres.
  [[nodiscard]] Point least() const { return least_; }
  [[nodiscard]] Point most() const { return most_; }
  [[nodiscard]] double cell_m() const { return cell_m_; }

  /// NaN beside a gap. It is level beyond the edges.
  [[nodiscard]] double height(Point at) const;
  [[nodiscard]] Footing footing(Point at) const;

  /// The angle of the skyline above the pole's horizontal, in radians, seen from `above_m` over the
  /// ground and looking along the meridian `longitude`. Gaps hide nothing, and beyond the map the
  /// Moon is a sphere as high as the map's lowest cell.
  [[nodiscard]] double skyline(Point at, double above_m, double longitude) const;

 private:
  Raster heights_;
  Point least_;
  Point most_;
  double cell_m_;
  double lowest_m_;
};

}  // namespace sonde
