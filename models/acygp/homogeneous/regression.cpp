#include "sonde/models/acygp/homogeneous/regression.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <limits>

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Of learned scatter, in standard units, as in the thesis's experiments. Without a floor, a column
/// that copies another would be infinitely likely.
constexpr double least_variance = 2e-5;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Moves the `free` weights towards their best values, and stops at the first limit, whose weight
/// is then no longer free. Returns whether they got there.
bool advance(const MatrixXd& gram, const VectorXd& target, const Limits& limits,
             Eigen::ArrayX<bool>& free, VectorXd& weights) {
  const VectorXd mask = free.cast<double>();
  MatrixXd among = mask.asDiagonal() * gram * mask.asDiagonal();
  among.diagonal() = gram.diagonal();
  const VectorXd pull = mask.cwiseProduct(target - gram * weights);
  const VectorXd step = among.llt().solve(pull);
  double share = 1;
  Index blocked = -1;
  for (Index at = 0; at < step.size(); ++at) {
    const double room = (step[at] > 0 ? limits.most : limits.least)[at] - weights[at];
    if (step[at] != 0 && room / step[at] < share) {
      share = room / step[at];
      blocked = at;
    }
  }
  weights = limits.clamp(weights + share * step);
  if (blocked >= 0) {
    weights[blocked] = (step[blocked] > 0 ? limits.most : limits.least)[blocked];
    free[blocked] = false;
  }
  return blocked < 0;
}

VectorXd offsets_of(const ModelSpec& spec, const StandardTable& table, std::size_t child) {
  if (const std::optional<double> mean = spec.attributes[child].mean) {
    VectorXd centres = VectorXd::Map(table.centres.data(), table.ones());
    centres[static_cast<Index>(child)] -= *mean;
    return centres.cwiseQuotient(VectorXd::Map(table.scales.data(), table.ones()));
  }
  // A child may have been read only where a parent is high, or low. If chance does not explain the
  // parent's mean in those rows, it is the mean that goes with the child's.
  const RowList& read = table.read[child];
  const Eigen::ArrayXd means = table.values(read, Eigen::all).colwise().mean();
  return (means.abs() > 3 / std::sqrt(read.size())).select(-means, 0);
}

}  // namespace

// The active set method of Stark and Parker (1995).
VectorXd bounded_least_squares(const MatrixXd& gram, const VectorXd& target, const Limits& limits) {
  const VectorXd unbounded = gram.llt().solve(target);
  VectorXd weights = limits.clamp(unbounded);
  if (weights == unbounded) {
    return weights;
  }
  Eigen::ArrayX<bool> free = Eigen::ArrayX<bool>::Zero(weights.size());
  for (Index round = 0; round < 4 * weights.size(); ++round) {
    const VectorXd pull = target - gram * weights;
    const VectorXd moves = limits.clamp(weights + pull.cwiseQuotient(gram.diagonal())) - weights;
    const VectorXd gains = free.select(0, moves.cwiseProduct(pull));
    Index best = 0;
    if (gains.maxCoeff(&best) <= 0) {
      break;
    }
    free[best] = true;
    while (!advance(gram, target, limits, free, weights)) {
    }
  }
  return weights;
}

Limits weight_limits(const ModelSpec& spec, std::size_t child) {
  const auto count = std::ssize(spec.attributes);
  Limits limits{VectorXd::Constant(count, -infinity), VectorXd::Constant(count, infinity)};
  for (const EdgeRule& rule : spec.edges) {
    if (const auto from = static_cast<Index>(rule.from); rule.to == child) {
      limits.least[from] = std::max(limits.least[from], rule.least);
      limits.most[from] = std::min(limits.most[from], rule.most);
    }
  }
  return limits;
}

Regression::Regression(const ModelSpec& spec, const StandardTable& table, std::size_t child)
    : child_(static_cast<Index>(child)),
      weights_(weight_limits(spec, child)),
      offsets_(offsets_of(spec, table, child)) {
  const AttributeSpec& told = spec.attributes[child];
  const double scale = table.scales[child];
  const auto scales = VectorXd::Map(table.scales.data(), table.ones());
  weights_.least.array() *= scales.array() / scale;
  weights_.most.array() *= scales.array() / scale;

  least_white_ = table.folded_variance(child) +
                 (told.scatter ? std::pow(*told.scatter / scale, 2) : least_variance);
  if (told.sd) {
    variance_ = std::max(std::pow(*told.sd / scale, 2), least_noise_ratio * least_white_);
    least_ratio_ = std::max(least_ratio_, least_white_ / *variance_);
    most_ratio_ = told.scatter ? least_ratio_ : least_ratio_ + 1e4 * std::max(1.0, 1 / *variance_);
  } else if (told.scatter && least_white_ < 10 * least_noise_ratio) {
    most_ratio_ = least_ratio_;
    least_white_ = least_variance * least_ratio_;
  } else {
    white_fixed_ = told.scatter.has_value();
  }
}

Regression::Solution Regression::solve(const GramMoments& moments, AttributeSet parents) const {
  const MatrixXd& gram = moments.gram;
  const Index ones = gram.cols() - 1;
  const auto count = static_cast<Index>(size_of(parents));
  RowList columns;
  columns.reserve(count + 1);
  for (const std::size_t parent : Members{parents}) {
    columns.push_back(static_cast<Index>(parent));
  }
  const Limits limits{weights_.least(columns), weights_.most(columns)};
  columns.push_back(child_);
  MatrixXd shifted(count + 1, count + 1);
  for (Index j = 0; j <= count; ++j) {
    const Index b = columns[j];
    const double shift = offsets_[b];
    const double total = gram(b, ones) + shift * gram(ones, ones);
    for (Index i = 0; i <= count; ++i) {
      const Index a = columns[i];
      shifted(i, j) = gram(a, b) + shift * gram(a, ones) + offsets_[a] * total;
    }
  }
  MatrixXd among = shifted.topLeftCorner(count, count);
  among.diagonal().array() += 1e-11 * (among.diagonal().array() + 1);  // Parents may be collinear.
  const auto target = shifted.col(count).head(count);
  const VectorXd weights = bounded_least_squares(among, target, limits);
  const double squares =
      std::max(shifted(count, count) + weights.dot(among * weights - 2 * target), 0.0);

  Solution solution{.law = {.ratio = moments.ratio,
                            .parents = parents,
                            .contrast = VectorXd::Unit(ones + 1, child_)}};
  StandardLaw& law = solution.law;
  law.contrast[ones] = offsets_[child_];
  for (Index i = 0; i < count; ++i) {
    law.contrast[columns[i]] = -weights[i];
    law.contrast[ones] -= weights[i] * offsets_[columns[i]];
  }
  law.variance = variance_.value_or(squares / moments.rows);
  if (!variance_ && (white_fixed_ || law.variance * law.ratio < least_white_)) {
    law.variance = least_white_ / law.ratio;
    solution.tie_slope = (moments.rows - squares / law.variance) / 2;
  }
  solution.likelihood =
      -(moments.rows * std::log(law.variance) + moments.complexity + squares / law.variance) / 2;
  if (std::isnan(solution.likelihood)) {
    solution.likelihood = -infinity;
  }
  return solution;
}

}  // namespace sonde
