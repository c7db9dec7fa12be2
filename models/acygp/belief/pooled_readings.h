#pragma once

#include <cstddef>
#include <vector>

#include "sonde/sim/world/domain.h"

namespace sonde {

/// All the readings of one attribute at one site, as if they were one.
struct PooledReadings {
  double value = 0;      ///< Of a label, the likeliest.
  double precision = 0;  ///< Of a number.
  bool exact = false;
  std::vector<double> likelihoods;  ///< Of each label, as shares of the greatest.
  /// Of a label: the chance that it was read nearby, and not at the site. Errors in position
  /// persist, so it is the least of the readings' chances and not their product.
  float strayed = 1;

  [[nodiscard]] bool any() const { return precision > 0 || !likelihoods.empty(); }

  /// Of a number.
  [[nodiscard]] Noise noise() const;

  /// These take a reading that has a value, and throw ImpossibleReading. No number counts as more
  /// precise than `resolution`.
  void add_number(const Reading& reading, double resolution, const Domain& domain);
  void add_label(const Reading& reading, std::size_t labels, const Domain& domain);
};

}  // namespace sonde
