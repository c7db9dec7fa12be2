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
  // Adding 0 turns -0 into 0.
  return {.count = count,
          .mean = factor * mean + 0.0,
          .se = std::abs(factor) * se,
          .low = factor * (factor < 0 ? high : low) + 0.0,
          .high = factor * (factor < 0 ? low : high) + 0.0};
}

double Estimate::margin() const { return std::max(high - mean, mean - low); }

Estimate estimate_rate(std::uint64_t successes, std::uint64_t trials, double error_rate) {
  if (trials == 0) {
    return {};
  }
  const auto yes = static_cast<double>(successes);
  const auto no = static_cast<double>(trials - successes);
  const double rate = yes / (yes + no);
  return {.count = trials,
          .mean = rate,
          .se = std::sqrt(rate * (1 - rate) / (yes + no - 1)),
          .low = yes == 0 ? 0 : boost::math::ibeta_inv(yes, no + 1, error_rate / 2),
          .high = no == 0 ? 1 : boost::math::ibetac_inv(yes + 1, no, error_rate / 2)};
}

/// One side of the interval, at any level. Values are mirrored for the low side, so this is always
/// an upper limit: Student's, Gaffke's, or the further of the two.
class RunningMean::Limit {
 public:
  Limit(const RunningMean& values, Side side, const ScoreRange& range)
      : law_(static_cast<double>(values.count_) - 1),
        mean_(side == Side::high ? values.mean_ : -values.mean_),
        se_(values.standard_error()),
        bound_(side == Side::high ? range.most : -range.least),
        gaffke_(!values.looks_normal(range)),
        student_(!gaffke_ || std::isinf(bound_)),
        end_(side == Side::high ? values.most_ : -values.least_),
        opposite_(side == Side::high ? values.least_ : -values.most_) {
    if (std::isfinite(bound_)) {
      end_ = std::max(end_, bound_);
    }
    fit_beta(static_cast<double>(values.count_), values.squares_);
  }

  /// What the mean is above with only this chance.
  [[nodiscard]] double at(double chance) const {
    double limit = student_ ? mean_ + se_ * quantile(complement(law_, chance)) : opposite_;
    if (gaffke_) {
      const double share = at_end() ? 1 : boost::math::ibetac_inv(a_, b_, chance);
      limit = std::max(limit, std::lerp(opposite_, end_, share));
    }
    return std::min(limit, bound_);
  }

  /// The inverse of at(), at 0.
  [[nodiscard]] double chance_of_zero() const {
    if (bound_ < 0) {
      return 0;
    }
    const double by_student = student_ ? cdf(law_, mean_ / se_) : 0;
    if (!gaffke_ || end_ < 0) {
      return by_student;
    }
    return at_end() || opposite_ >= 0
               ? 1
               : std::max(by_student, boost::math::ibetac(a_, b_, opposite_ / (opposite_ - end_)));
  }

 private:
  // Gaffke's bound: add one value at `end_`, weight all of them at random, uniformly over the
  // simplex, and take a quantile of the weighted mean. Here that mean's law is the beta
  // distribution, between `opposite_` and `end_`, with the same two moments, which is exact if
  // there are only two values.
  void fit_beta(double count, double squares) {
    const double width = end_ - opposite_;
    const double gap = end_ - mean_;
    const double share = 1 - gap / width * count / (count + 1);
    const double variance = (squares + gap * gap * count / (count + 1)) / (count + 1) / (count + 2);
    const double size = share * (1 - share) * width * width / variance - 1;
    a_ = share * size;
    b_ = (1 - share) * size;
  }

  /// Whether every value is at the end, to within rounding.
  [[nodiscard]] bool at_end() const { return !std::isfinite(a_ + b_) || a_ <= 0 || b_ <= 0; }

  boost::math::students_t law_;
  double mean_;
  double se_;
  double bound_;
  bool gaffke_;
  bool student_;
  double end_;  ///< The bound, or if there is none the furthest value.
  double opposite_;
  double a_ = 0;  ///< These two are the beta distribution's shapes.
  double b_ = 0;
};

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
  if (count_ < 2) {
    return {.count = count_, .mean = count_ == 0 ? Estimate::unknown : mean_};
  }
  Estimate result{.count = count_, .mean = mean_, .se = standard_error()};
  range = unpassed(range);
  if (std::isfinite(result.se) && (result.se > 0 || std::isfinite(range.most - range.least))) {
    // Subtracting from 0 never gives -0.
    result.low = std::min(0 - Limit(*this, Side::low, range).at(error_rate / 2), range.most);
    result.high = std::max(Limit(*this, Side::high, range).at(error_rate / 2), range.least);
  }
  return result;
}

double RunningMean::chance_of_zero(Side side, ScoreRange range) const {
  return Limit(*this, side, unpassed(range)).chance_of_zero();
}

double RunningMean::standard_error() const {
  const auto count = static_cast<double>(count_);
  return std::sqrt(squares_ / (count - 1) / count);
}

ScoreRange RunningMean::unpassed(const ScoreRange& range) const {
  return {.least = least_ < range.least - rounding ? ScoreRange{}.least : range.least,
          .most = most_ > range.most + rounding ? ScoreRange{}.most : range.most};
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

}  // namespace sonde
