#include "sonde/analysis/estimate.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace sonde {
namespace {

/// How far arithmetic may carry a score past the end of its range.
constexpr double rounding = 1e-6;

}  // namespace

Estimate Estimate::times(double factor) const {
  return {.count = count,
          .mean = factor * mean,
          .se = std::abs(factor) * se,
          .low = factor * (factor < 0 ? high : low),
          .high = factor * (factor < 0 ? low : high)};
}

void RunningMean::add(double value) {
  if (std::isnan(value)) {
    return;
  }
  const auto count = static_cast<double>(++count_);
  const double deviation = value - mean_;
  const double shift = deviation / count;
  mean_ += shift;
  const double square = deviation * (value - mean_);
  cubes_ += shift * (square * (count - 2) - 3 * squares_);
  squares_ += square;
  least_ = std::min(least_, value);
  most_ = std::max(most_, value);
  repeats_ = repeats_ || value == latest_;
  latest_ = value;
}

Estimate RunningMean::estimate(ScoreRange range, double error_rate) const {
  const double upper_tail = 1 - error_rate / 2;
  if (count_ < 2) {
    return {.count = count_, .mean = count_ == 0 ? Estimate::unknown : mean_};
  }
  const auto count = static_cast<double>(count_);
  Estimate result{.count = count_, .mean = mean_, .se = std::sqrt(squares_ / (count - 1) / count)};
  range = {.least = least_ < range.least - rounding ? ScoreRange{}.least : range.least,
           .most = most_ > range.most + rounding ? ScoreRange{}.most : range.most};
  if (!std::isfinite(result.se) || (result.se == 0 && std::isinf(range.most - range.least))) {
    return result;
  }

  const double margin = result.se * quantile(boost::math::students_t(count - 1), upper_tail);
  double low = mean_ - margin;
  double high = mean_ + margin;
  if (!looks_normal(range)) {
    low = std::isinf(range.least) ? std::min(low, limit_towards(least_, most_, upper_tail))
                                  : limit_towards(std::min(range.least, least_), most_, upper_tail);
    high = std::isinf(range.most) ? std::max(high, limit_towards(most_, least_, upper_tail))
                                  : limit_towards(std::max(range.most, most_), least_, upper_tail);
  }
  result.low = std::clamp(low, range.least, range.most);
  result.high = std::clamp(high, range.least, range.most);
  return result;
}

// Normal values never repeat, have room on both sides, and fail this test of skew about one time in
// a thousand.
bool RunningMean::looks_normal(const ScoreRange& range) const {
  const auto count = static_cast<double>(count_);
  const double room = 1.5 * std::sqrt(squares_ / (count - 1));
  const double skew = cubes_ / count / std::pow(squares_ / count, 1.5);
  return !repeats_ && mean_ - room > range.least && mean_ + room < range.most &&
         std::abs(skew) < 3.3 * std::sqrt(6 / count);
}

// Gaffke's bound: add one value at `end`, weight all of them at random, uniformly over the simplex,
// and take a quantile of the weighted mean. Here that mean's law is the beta distribution, between
// `opposite` and `end`, with the same two moments, which is exact if there are only two values.
double RunningMean::limit_towards(double end, double opposite, double upper_tail) const {
  const auto count = static_cast<double>(count_);
  const double width = end - opposite;
  const double gap = end - mean_;
  const double share = 1 - gap / width * count / (count + 1);
  const double variance = (squares_ + gap * gap * count / (count + 1)) / (count + 1) / (count + 2);
  const double size = share * (1 - share) * width * width / variance - 1;
  if (!std::isfinite(size) || size <= 0) {  // Every value is at `end`, to within rounding.
    return end;
  }
  return opposite + width * boost::math::ibeta_inv(share * size, (1 - share) * size, upper_tail);
}

}  // namespace sonde
