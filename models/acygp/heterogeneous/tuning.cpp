#include "sonde/models/acygp/heterogeneous/tuning.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace sonde {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::VectorXd;

constexpr Index sd_at = 0;
constexpr Index scatter_at = 1;
constexpr Index kernel_at = 2;

}  // namespace

Tuner::Tuner(const MixedTable& table, std::size_t child, const ChildProblem& problem,
             const std::atomic<bool>* interrupt)
    : problem_(problem),
      interrupt_(interrupt),
      inputs_(table.inputs()(problem.column.rows, Eigen::all)),
      kernels_(table.spec(), child, inputs_.rows() > 1 ? inputs_ : table.inputs()) {
  const MixedColumn& column = problem.column;
  const bool labelled = column.value_law(0).labelled();
  const Index size = kernel_at + kernels_.size();
  limits_ = {VectorXd(size), VectorXd(size)};
  const double least_scatter = std::log(column.value_law(0).scatter() / column.scale);
  limits_.least << -7, least_scatter, kernels_.limits().least;
  limits_.most << 3, std::max(least_scatter, 0.0) + 2, kernels_.limits().most;

  VectorXd by_lengths =
      VectorXd::Zero(kernels_.kernel(kernels_.limits().least).parameters().size());
  by_lengths.head(inputs_.cols()).setOnes();
  const ArrayXd lengths = kernels_.gradient(by_lengths).cwiseMin(1);
  prior_means_.resize(size);
  prior_precisions_.resize(size);
  prior_means_ << (labelled ? 0 : std::log(0.7)), std::log(0.5), std::log(0.5) * lengths;
  prior_precisions_ << (labelled ? 1 : 0.4), 0.25, 0.4 * lengths;

  if (column.constant) {  // The likelihood would rise for ever as the process shrank to nothing.
    limits_.least = limits_.most = limits_.clamp(prior_means_);
  }
  const auto fix = [&](Index at) { limits_.least[at] = limits_.most[at] = prior_means_[at] = 0; };
  if (column.attribute->sd) {
    fix(sd_at);
  }
  if (column.attribute->scatter || labelled) {
    fix(scatter_at);
  }
}

VectorXd Tuner::point_of(const FamilyPosterior& family) const {
  VectorXd point(limits_.least.size());
  point << std::log(family.sd / problem_.column.scale),
      std::log(family.scatter / problem_.column.scale), kernels_.point(family.kernel);
  return limits_.clamp(point);
}

void Tuner::move(FamilyPosterior& family, const VectorXd& point) const {
  const MixedColumn& column = problem_.column;
  family.sd = column.attribute->sd.value_or(column.scale * std::exp(point[sd_at]));
  family.scatter =
      column.value_law(0).labelled()
          ? 0
          : column.attribute->scatter.value_or(column.scale * std::exp(point[scatter_at]));
  family.kernel = kernels_.kernel(point.tail(kernels_.size()));
}

double Tuner::score(const FamilyPosterior& family) const {
  return family.bound + WeightSpace::log_prior(family.coefficients) -
         (prior_precisions_ * (point_of(family).array() - prior_means_).square()).sum() / 2;
}

FamilyPosterior Tuner::start() const {
  constexpr std::size_t stride = 3;
  FamilyPosterior family = first_guess(problem_);
  FamilyPosterior best;
  const VectorXd values = problem_.column.readings.unaryExpr(
      [&](double x) { return problem_.column.value_law(0).link(x); });
  const std::vector<VectorXd> kernels = kernels_.starts(inputs_, values);
  VectorXd point = limits_.clamp(prior_means_);
  for (std::size_t i = (kernels.size() - 1) % stride; i < kernels.size(); i += stride) {
    point.tail(kernels_.size()) = kernels[i];
    move(family, limits_.clamp(point));
    settle(problem_, family, {.tolerance = 0.1});
    if (!std::isfinite(best.bound) || score(family) > score(best)) {
      best = family;
    }
  }
  return best;
}

void Tuner::tune(FamilyPosterior& family) const {
  const auto settle_doubts = [&] {
    for (int round = 0; round < 2 && doubt_parents(problem_, family); ++round) {
      settle(problem_, family);
    }
  };
  if (!problem_.regressors.variances(Eigen::all, problem_.weights.regressors_of(family.parents))
           .isZero(0)) {
    settle(problem_, family);
  }
  settle_doubts();

  family.bound = -std::numeric_limits<double>::infinity();
  const Hill hill = [&](const VectorXd& point, VectorXd& gradient) {
    if (interrupt_ != nullptr && *interrupt_) {
      throw Interrupted();
    }
    FamilyPosterior tried = family;
    move(tried, point);
    BoundGradient slopes;
    settle(problem_, tried, {}, &slopes);
    if (!std::isfinite(tried.bound)) {
      return tried.bound;
    }
    gradient << slopes.process.sd, slopes.scatter, kernels_.gradient(slopes.process.kernel);
    gradient.array() -= prior_precisions_ * (point.array() - prior_means_);
    gradient = (limits_.least.array() < limits_.most.array()).select(gradient, 0);
    const double height = score(tried);
    if (height > score(family)) {
      family = std::move(tried);
    }
    return height;
  };
  const auto readings = static_cast<double>(inputs_.rows());
  const Summit summit = climb(hill, point_of(family), limits_,
                              {.tolerance = 0.02 + 1e-5 * readings,
                               .curvature = 2 + 2 * std::sqrt(readings),
                               .most_evaluations = 20 + 5 * static_cast<int>(kernels_.size())});
  if (!std::isfinite(summit.height)) {
    throw InputError(problem_.column.attribute->where,
                     in_quotes(problem_.column.attribute->name) +
                         " has readings that the numbers given for it cannot explain");
  }
  settle_doubts();
}

}  // namespace sonde
