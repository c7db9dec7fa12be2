#include "sonde/analysis/calibration.h"

#include <algorithm>

namespace sonde {

void CalibrationTally::Count::add(double chance, bool was_right) {
  ++trials;
  right += was_right ? 1 : 0;
  stated += chance;
}

Claims CalibrationTally::Count::claims(double error_rate) const {
  return {stated / static_cast<double>(trials), estimate_rate(right, trials, error_rate)};
}

void CalibrationTally::add_answer(double chance, bool right) {
  answers_.add(chance, right);
  bins_[static_cast<std::size_t>(std::clamp(10 * chance, 0.0, 9.0))].add(chance, right);
}

Calibration CalibrationTally::calibration(std::uint64_t trials, double error_rate) const {
  Calibration all{.answers = answers_.claims(error_rate),
                  .intervals = intervals_.claims(error_rate),
                  .left_out = trials - answers_.trials - intervals_.trials};
  for (const Count& bin : bins_) {
    if (bin.trials > 0) {
      all.bins.push_back(bin.claims(error_rate));
    }
  }
  return all;
}

}  // namespace sonde
