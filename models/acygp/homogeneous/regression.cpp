#include "sonde/models/acygp/homogeneous/regression.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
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

/// The lower triangle, for the parents and then the child, each with its offset added. It is on the
/// stack, since a search makes millions.
using FamilyGram =
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, most_attributes, most_attributes>;

void gather(const MatrixXd& gram, const VectorXd& offsets, AttributeSet parents, Index child,
            FamilyGram& family) {
  std::array<Index, most_attributes> columns;  // NOLINT(*-member-init): set before it is read.
  Index count = 0;
  for (const std::size_t parent : Members{parents}) {
    columns[count++] = static_cast<Index>(parent);
  }
  columns[count] = child;
  const Index ones = gram.cols() - 1;
  family.resize(count + 1, count + 1);
  for (Index j = 0; j <= count; ++j) {
    const Index b = columns[j];
    const double total = gram(b, ones) + offsets[b] * gram(ones, ones);
    for (Index i = j; i <= count; ++i) {
      const Index a = columns[i];
      family(i, j) = gram(a, b) + offsets[b] * gram(a, ones) + offsets[a] * total;
    }
    family(j, j) += j < count ? 1e-11 * (family(j, j) + 1) : 0;  // Parents may be collinear.
  }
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
  for (Index at = 0; at < weights_.least.size(); ++at) {
    limited_ |= weights_.least[at] > -infinity || weights_.most[at] < infinity ? set_of(at) : 0;
  }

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
  FamilyGram family;
  gather(moments.gram, offsets_, parents, child_, family);
  const Index count = family.rows() - 1;
  Limits limits{VectorXd(count), VectorXd(count)};
  for (Index at = 0; const std::size_t parent : Members{parents}) {
    limits.least[at] = weights_.least[static_cast<Index>(parent)];
    limits.most[at++] = weights_.most[static_cast<Index>(parent)];
  }
  const MatrixXd among = family.topLeftCorner(count, count).selfadjointView<Eigen::Lower>();
  const VectorXd target = family.row(count).head(count);
  const VectorXd weights = bounded_least_squares(among, target, limits);
  const auto [variance, likelihood, tie_slope] =
      spread(moments, family(count, count) + weights.dot(among * weights - 2 * target));

  const Index ones = moments.gram.cols() - 1;
  StandardLaw law{
      .ratio = moments.ratio, .parents = parents, .contrast = VectorXd::Unit(ones + 1, child_)};
  law.variance = variance;
  law.contrast[ones] = offsets_[child_];
  for (Index at = 0; const std::size_t parent : Members{parents}) {
    law.contrast[static_cast<Index>(parent)] = -weights[at];
    law.contrast[ones] -= weights[at++] * offsets_[static_cast<Index>(parent)];
  }
  return {std::move(law), likelihood, tie_slope};
}

double Regression::likelihood(const GramMoments& moments, AttributeSet parents) const {
  if ((parents & limited_) != 0) {
    return solve(moments, parents).likelihood;
  }
  FamilyGram family;
  gather(moments.gram, offsets_, parents, child_, family);
  // Eliminating the parents leaves the residual's squares in the last corner.
  const Index last = family.rows() - 1;
  for (Index pivot = 0; pivot < last; ++pivot) {
    const double inverse = 1 / family(pivot, pivot);
    for (Index j = pivot + 1; j <= last; ++j) {
      const double factor = family(j, pivot) * inverse;
      for (Index i = j; i <= last; ++i) {
        family(i, j) -= factor * family(i, pivot);
      }
    }
  }
  return spread(moments, family(last, last)).likelihood;
}

Regression::Spread Regression::spread(const GramMoments& moments, double squares) const {
  squares = std::max(squares, 0.0);
  Spread best{.variance = variance_.value_or(squares / moments.rows)};
  if (!variance_ && (white_fixed_ || best.variance * moments.ratio < least_white_)) {
    best.variance = least_white_ / moments.ratio;
    best.tie_slope = (moments.rows - squares / best.variance) / 2;
  }
  best.likelihood =
      -(moments.rows * std::log(best.variance) + moments.complexity + squares / best.variance) / 2;
  if (std::isnan(best.likelihood)) {
    best.likelihood = -infinity;
  }
  return best;
}

}  // namespace sonde
