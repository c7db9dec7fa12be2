#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/core/options.h"

namespace sonde {

/// How a vehicle strays from its plan. The random errors are normal and independent, and those of
/// position are alike on both axes. In metres and seconds.
struct VehicleErrors {
  double start_sd = 0;
  double walk = 0.24;  ///< The variance that each metre flown adds.
  Point drift;
  double drift_sd = 0;  ///< Drawn once a mission, as are the next two.
  double depth_sd = 0;
  double tide_sd = 0;
  double tide = 0;       ///< The water's height above the chart's datum.
  double loss_rate = 0;  ///< In an hour.

  /// None has a fallback, so that a truth can change some errors and keep the rest.
  [[nodiscard]] static std::vector<Option> options();

  /// With those errors that the options give in place of its own. Throws InputError.
  [[nodiscard]] VehicleErrors amended(const Options& options) const;

  /// What is allowed for and what is left out, as sentences.
  [[nodiscard]] std::string described() const;

  [[nodiscard]] double position_sd(double flown_m, double time_s) const {
    return std::sqrt(start_sd * start_sd + walk * flown_m + std::pow(drift_sd * time_s, 2));
  }

  /// Of the height above the seabed.
  [[nodiscard]] double height_sd() const { return std::hypot(depth_sd, tide_sd); }

  /// The chance of a loss that has nothing to do with obstacles.
  [[nodiscard]] double loss_within(double time_s) const {
    return -std::expm1(-loss_rate * time_s / 3600);
  }
};

}  // namespace sonde
