#include "sonde/scenarios/lunar_ice/sunlight.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sonde {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;
constexpr double lunar_tilt = 1.54 / 360 * whole_turn;
constexpr double lunar_day_h = 29.53 * 24;
constexpr double lunar_year_h = 346.6 * 24;  // The axis precesses, so seasons return early.

}  // namespace

double PolarSun::elevation() const { return lunar_tilt * std::cos(season); }

PolarSun PolarSun::after(double hours) const {
  return {longitude - whole_turn * hours / lunar_day_h, season + whole_turn * hours / lunar_year_h};
}

Skyline::Skyline(const PolarTerrain& terrain, Point at, double above_m) {
  for (std::size_t bearing = 0; bearing < bearings; ++bearing) {
    angles_[bearing] =
        terrain.skyline(at, above_m, whole_turn * static_cast<double>(bearing) / bearings);
  }
}

bool Skyline::lit(const PolarSun& sun) const {
  const double turns = sun.longitude / whole_turn;
  const auto before = static_cast<std::size_t>((turns - std::floor(turns)) * bearings);
  return sun.elevation() > std::max(angles_[before % bearings], angles_[(before + 1) % bearings]);
}

// In the long run the season is independent of the bearing, and the elevation is a sinusoid.
double Skyline::shadow() const {
  double sum = 0;
  for (const double angle : angles_) {
    sum += 1 - std::acos(std::clamp(angle / lunar_tilt, -1.0, 1.0)) / std::numbers::pi;
  }
  return sum / bearings;
}

}  // namespace sonde
