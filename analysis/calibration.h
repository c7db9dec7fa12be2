#pragma once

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

}  // namespace sonde
