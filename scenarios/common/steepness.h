#pragma once

#include <vector>

#include "sonde/scenarios/common/voyage.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// How alike a field's gradients are at places some way apart. Labels that differ are 1 apart.
struct SlopeProducts {
  std::vector<double> distances_m;  ///< Rising from 0. None if no route has a stop.
  std::vector<double> products;     ///< The size of the mean inner product at each.
  bool labels = false;

  /// The noise that the model should expect of a sensor on a move.
  [[nodiscard]] Noise allowed_for(Noise own, const Voyage& voyage, std::size_t moves_made,
                                  Place from, Place to) const;

 private:
  /// What errors in position add to the variance of the reading on arriving at `place`. They
  /// persist, so it is charged its covariance with all the route's readings: independent errors of
  /// these variances disturb no weighted sum of readings less than the real ones do.
  [[nodiscard]] double reading_variance(const Voyage& voyage, std::size_t moves_made,
                                        Place place) const;

  /// The cells of one move share its error. This counts them, but less far to the side of its
  /// track.
  [[nodiscard]] double cells_alike(const Voyage& voyage, Place from, Place to) const;

  /// With the chance that a label is read in another cell, and that it differs there.
  [[nodiscard]] Noise strayed_label(Noise own, const Voyage& voyage, std::size_t moves_made) const;

  [[nodiscard]] double at(double squared_distance) const;
};

/// For each sensor, from worlds of the model along eight straight routes from the start.
[[nodiscard]] std::vector<SlopeProducts> sensor_slopes(const Belief& model, const Voyage& voyage);

}  // namespace sonde
