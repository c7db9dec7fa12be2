#include "sonde/models/acygp/heterogeneous/weight_space.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/models/acygp/weight_rules.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

}  // namespace

AttributeSet parents_in(const AttributeLaw& law) {
  AttributeSet parents = 0;
  for (const ParentWeights& each : law.parents) {
    parents |= set_of(each.parent);
  }
  return parents;
}

WeightSpace::WeightSpace(const MixedTable& table, std::size_t child)
    : table_(table),
      child_(child),
      centres_(Eigen::ArrayXd::Zero(1 + table.terms())),
      factors_(Eigen::ArrayXd::Constant(1 + table.terms(), table.column(child).scale)) {
  const MixedColumn& column = table.column(child);
  const std::optional<double> mean = column.attribute->mean;
  for (const std::size_t attribute : Members{table.all()}) {
    const MixedColumn& parent = table.column(attribute);
    factors_.segment(1 + parent.first_term, parent.latents()) /= parent.term_scale;
    if (!mean) {  // A given mean is that where the terms are 0.
      centres_.segment(1 + parent.first_term, parent.latents()) = parent.term_centres;
    }
  }
  most_.setConstant(regressors(), column.latents(), std::numeric_limits<double>::infinity());
  least_ = -most_;
  if (mean) {
    least_.row(0) = most_.row(0).setConstant(*mean - column.centre);
  }
  for (const std::size_t parent : Members{table.all()}) {
    const WeightRules rules(table.spec(), parent, child);
    const Index first = 1 + table.column(parent).first_term;
    least_.middleRows(first, rules.least.rows()) = rules.least;
    most_.middleRows(first, rules.most.rows()) = rules.most;
    for (const auto& [term, higher, lower] : rules.precedences) {
      precedences_.push_back({first + term, higher, lower});
    }
  }
}

RowList WeightSpace::regressors_of(AttributeSet parents) const {
  RowList used = {0};
  for (const std::size_t attribute : Members{parents}) {
    const MixedColumn& parent = table_.column(attribute);
    for (Index term = 0; term < parent.latents(); ++term) {
      used.push_back(1 + parent.first_term + term);
    }
  }
  return used;
}

RowMoments WeightSpace::standardise(const RowMoments& terms) const {
  const Index rows = terms.means.rows();
  RowMoments standard{Eigen::ArrayXXd::Ones(rows, regressors()),
                      Eigen::ArrayXXd::Zero(rows, regressors())};
  standard.means.rightCols(table_.terms()) = terms.means;
  standard.variances.rightCols(table_.terms()) = terms.variances;
  standard.means =
      (standard.means.rowwise() - centres_.transpose()).rowwise() * factors_.transpose();
  standard.variances.rowwise() *= factors_.square().transpose();
  return standard;
}

std::optional<WeightSpace::Best> WeightSpace::best(AttributeSet parents,
                                                   const std::vector<MatrixXd>& grams) const {
  const RowList used = regressors_of(parents);
  const Index size = std::ssize(used);
  const Index target = regressors();
  const bool ruled =
      least_(used, Eigen::all).isFinite().any() || most_(used, Eigen::all).isFinite().any();
  MatrixXd found(size, least_.cols());
  std::vector<MatrixXd> covariances;
  for (Index j = 0; j < found.cols(); ++j) {
    MatrixXd precision = grams[j](used, used);
    VectorXd pull = grams[j](used, target);
    precision.diagonal().array() += 1 / (prior_sd * prior_sd);
    for (Index i = 0; i < size; ++i) {
      if (least_(used[i], j) == most_(used[i], j)) {
        const double fixed = least_(used[i], j) / factors_[used[i]];
        pull -= fixed * precision.col(i);
        precision.row(i) = precision.col(i) = VectorXd::Unit(size, i);
        pull[i] = fixed;
      }
    }
    const Eigen::LLT<MatrixXd> factor(precision);
    if (factor.info() != Eigen::Success) {
      return std::nullopt;
    }
    found.col(j) = factor.solve(pull);
    if (ruled) {
      covariances.emplace_back(factor.solve(MatrixXd::Identity(size, size)));
    }
  }
  if (ruled) {
    keep_within_rules(used, covariances, found);
  }

  Best best{.coefficients = MatrixXd::Zero(regressors(), found.cols()),
            .misfit = -2 * log_prior(found)};
  best.coefficients(used, Eigen::all) = found;
  for (Index j = 0; j < found.cols(); ++j) {
    best.misfit +=
        grams[j](target, target) + found.col(j).dot(grams[j](used, used).lazyProduct(found.col(j)) -
                                                    2 * grams[j](used, target));
  }
  return best;
}

// Hildreth's method: each rule in turn pushes just as hard as it must.
void WeightSpace::keep_within_rules(const RowList& used, const std::vector<MatrixXd>& covariances,
                                    MatrixXd& coefficients) const {
  constexpr int most_sweeps = 10000;
  constexpr double tolerance = 1e-10;
  Eigen::ArrayXXd limit_pushes = Eigen::ArrayXXd::Zero(coefficients.rows(), coefficients.cols());
  std::vector<double> precedence_pushes(precedences_.size());
  double moved = 1;
  const auto push = [&](Index i, Index j, double force) {
    coefficients.col(j) += force * covariances[j].col(i);
    moved += std::abs(force) * covariances[j](i, i);
  };
  for (int sweep = 0; sweep < most_sweeps && moved > tolerance; ++sweep) {
    moved = 0;
    for (Index j = 0; j < coefficients.cols(); ++j) {
      for (Index i = 0; i < coefficients.rows(); ++i) {
        const double give = covariances[j](i, i);
        const double unpushed = coefficients(i, j) - give * limit_pushes(i, j);
        const double allowed = std::min(std::max(unpushed, least_(used[i], j) / factors_[used[i]]),
                                        most_(used[i], j) / factors_[used[i]]);
        const double force = (allowed - unpushed) / give;
        push(i, j, force - std::exchange(limit_pushes(i, j), force));
      }
    }
    for (std::size_t at = 0; at < precedences_.size(); ++at) {
      const auto [regressor, higher, lower] = precedences_[at];
      const Index i = std::ranges::find(used, regressor) - used.begin();
      if (i < coefficients.rows()) {
        const double give = covariances[higher](i, i) + covariances[lower](i, i);
        const double force = std::max((coefficients(i, lower) - coefficients(i, higher)) / give,
                                      -precedence_pushes[at]);
        precedence_pushes[at] += force;
        push(i, higher, force);
        push(i, lower, -force);
      }
    }
  }
}

double WeightSpace::open(AttributeSet parents) const {
  const RowList used = regressors_of(parents);
  return (least_(used, Eigen::all) < most_(used, Eigen::all)).cast<double>().colwise().sum().mean();
}

double WeightSpace::log_prior(const MatrixXd& coefficients) {
  return -coefficients.squaredNorm() / (2 * prior_sd * prior_sd);
}

MatrixXd WeightSpace::coefficients(const AttributeLaw& law) const {
  MatrixXd weights = MatrixXd::Zero(regressors(), least_.cols());
  for (const ParentWeights& each : law.parents) {
    weights.middleRows(1 + table_.column(each.parent).first_term, each.weights.cols()) =
        each.weights.transpose();
  }
  weights.row(0) =
      (law.mean + weights.transpose() * centres_.matrix()).array() - table_.column(child_).centre;
  return weights.array().colwise() / factors_;
}

AttributeLaw WeightSpace::law(AttributeSet parents, const MatrixXd& coefficients) const {
  const MixedColumn& column = table_.column(child_);
  const RowList used = regressors_of(parents);
  MatrixXd weights = coefficients.array().colwise() * factors_;
  weights(used, Eigen::all) = weights.array().max(least_).min(most_).eval()(used, Eigen::all);

  AttributeLaw law;
  law.mean = (weights.row(0) - centres_.matrix().transpose() * weights).array() + column.centre;
  if (column.attribute->mean) {
    law.mean.setConstant(*column.attribute->mean);
  }
  for (const std::size_t attribute : Members{parents}) {
    const MixedColumn& parent = table_.column(attribute);
    law.parents.push_back(
        {attribute, weights.middleRows(1 + parent.first_term, parent.latents()).transpose()});
  }
  return law;
}

}  // namespace sonde
