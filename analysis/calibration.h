#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sonde/analysis/estimate.h"

namespace sonde {

/// Some trials' claims to be right, beside how often they were.
struct Claims {
  double stated = Estimate::unknown;  ///< The mean of the chances that the beliefs gave.
  Estimate observed;                  ///< With an exact binomial interval, and the count of trials.
};

/// Whether a planner's final beliefs are as sure as they should be.
struct Calibration {
  Claims answers;              ///< That a discrete answer is the true one.
  std::vector<Claims> bins;    ///< The same by tenths of the stated chance, without the empty ones.
  Claims intervals;            ///< That the 90% interval of a continuous answer holds the true one.
  std::uint64_t left_out = 0;  ///< Trials with no true answer, or no stated chance.
};

/// Gathers trials' claims, each with the chance that its belief gave it.
class CalibrationTally {
 public:
  void add_answer(double chance, bool right);
  void add_interval(double chance, bool holds) { intervals_.add(chance, holds); }

  /// `trials` counts those that made no claim too.
  [[nodiscard]] Calibration calibration(std::uint64_t trials, double error_rate) const;

 private:
  struct Count {
    std::uint64_t trials = 0;
    std::uint64_t right = 0;
    double stated = 0;

    void add(double chance, bool was_right);
    [[nodiscard]] Claims claims(double error_rate) const;
  };

  Count answers_;
  std::array<Count, 10> bins_;
  Count intervals_;
};

}  // namespace sonde
