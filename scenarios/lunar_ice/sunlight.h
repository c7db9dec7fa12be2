#pragma once

#include <array>
#include <cstddef>

#include "sonde/scenarios/lunar_ice/terrain.h"

namespace sonde {

/// The centre of the sun as seen from the Moon's south pole, in radians. Over the whole map its
/// rays are parallel.
struct PolarSun {
  double longitude = 0;  ///< Of the meridian that it stands over.
  double season = 0;     ///< Through the year, from midsummer.

  [[nodiscard]] double elevation() const;
  [[nodiscard]] PolarSun after(double hours) const;
};

/// The skyline all round one point.
class Skyline {
 public:
  Skyline(const PolarTerrain& terrain, Point at, double above_m);

  /// Whether the sun clears the skyline on both of the bearings beside it.
  [[nodiscard]] bool lit(const PolarSun& sun) const;

  /// The share of time in shadow, over many years.
  [[nodiscard]] double shadow() const;

 private:
  static constexpr std::size_t bearings = 360;
  std::array<double, bearings> angles_{};
};

}  // namespace sonde
