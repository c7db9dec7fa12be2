#include "sonde/analysis/estimate.h"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace sonde {

void RunningMean::add(double value) {
  if (std::isnan(value)) {
    return;
  }
  const double deviation = value - mean_;
  mean_ += deviation / static_cast<double>(++count_);
  squares_ += deviation * (value - mean_);
}

Estimate RunningMean::estimate() const {
  if (count_ < 2) {
    return {.count = count_, .mean = count_ == 0 ? Estimate::unknown : mean_};
  }
  const auto count = static_cast<double>(count_);
  const double se = std::sqrt(squares_ / (count - 1) / count);
  const double margin = se * quantile(boost::math::students_t(count - 1), 0.975);
  return {.count = count_, .mean = mean_, .se = se, .low = mean_ - margin, .high = mean_ + margin};
}

}  // namespace sonde
