#include "sonde/models/acygp/heterogeneous/variational.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "sonde/models/acygp/heterogeneous/cubature.h"

namespace sonde {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;

/// The mean log likelihood of a column's readings, and the sites that match it in slope and
/// curvature.
struct Expectation {
  double log_likelihood = 0;
  GaussianSites sites;
};

class ColumnLikelihood {
 public:
  ColumnLikelihood(const MixedColumn& column, double scatter)
      : column_(column), points_(normal_cubature(column.latents())) {
    const ValueLaw law = column.value_law(scatter);
    for (const double reading : column.readings) {
      readings_.emplace_back(law, reading, column.noise);
    }
  }

  [[nodiscard]] Expectation over(const RowMoments& latents) const {
    ArrayXXd slopes(latents.means.rows(), latents.means.cols());
    ArrayXXd curvatures = slopes;
    double sum = 0;
    if (column_.attribute->type == AttributeType::category) {
      sum = over_labels(latents, slopes, curvatures);
    } else {
      for (Index i = 0; i < slopes.rows(); ++i) {
        const LogDensity density =
            readings_[i].averaged(column_.centre + latents.means(i, 0), latents.variances(i, 0));
        sum += density.value;
        slopes(i, 0) = density.slope;
        curvatures(i, 0) = density.curvature;
      }
    }
    return {sum, sites_with(-curvatures, slopes, latents.means)};
  }

  /// The sites with these slopes at `means`. Regression needs precisions that are not quite 0.
  [[nodiscard]] GaussianSites sites_with(ArrayXXd precisions, const ArrayXXd& slopes,
                                         const ArrayXXd& means) const {
    const double weakest = 1e-5 / (column_.scale * column_.scale);
    precisions = (precisions.abs() < weakest).select(weakest, precisions);
    return {precisions, slopes + precisions * means};
  }

 private:
  double over_labels(const RowMoments& latents, ArrayXXd& slopes, ArrayXXd& curvatures) const {
    ArrayXXd at = points_;
    ArrayXXd slopes_at = points_;
    ArrayXd sds;
    double sum = 0;
    for (Index i = 0; i < slopes.rows(); ++i) {
      sds = latents.variances.row(i).sqrt();
      at = (points_.colwise() * sds).colwise() + latents.means.row(i).transpose();
      for (Index point = 0; point < at.cols(); ++point) {
        sum += readings_[i].at(span_of(at.col(point)), span_of(slopes_at.col(point)));
      }
      slopes.row(i) = slopes_at.rowwise().mean();
      curvatures.row(i) = (slopes_at * points_).rowwise().mean() / sds;
    }
    return sum / static_cast<double>(points_.cols());
  }

  const MixedColumn& column_;
  ArrayXXd points_;
  std::vector<ReadingLikelihood> readings_;
};

ArrayXXd slopes_of(const GaussianSites& sites, const ArrayXXd& means) {
  return sites.shifts - sites.precisions * means;
}

/// The regressors `used`, and then the targets that the sites of one latent value amount to.
MatrixXd with_targets(const ChildProblem& problem, const RowList& used, const GaussianSites& sites,
                      Index latent) {
  MatrixXd both(sites.shifts.rows(), used.size() + 1);
  both << problem.regressors.means(Eigen::all, used),
      sites.shifts.col(latent) / sites.precisions.col(latent);
  return both;
}

/// The posterior that one set of sites gives.
struct Step {
  GaussianSites sites;
  std::vector<std::unique_ptr<NoisyProcess>> processes;
  MatrixXd coefficients;
  MatrixXd pulls;
  RowMoments latents;
  double divergence = 0;  ///< From the prior.
  Expectation expected;

  [[nodiscard]] double bound() const { return expected.log_likelihood - divergence; }

  /// About what a full step to the expected sites would add to the bound.
  [[nodiscard]] double promise() const {
    const ArrayXXd slopes =
        slopes_of(expected.sites, latents.means) - slopes_of(sites, latents.means);
    const ArrayXXd precisions = expected.sites.precisions - sites.precisions;
    return (slopes.square() * latents.variances / 2 + (precisions * latents.variances).square() / 4)
        .sum();
  }
};

class Settler {
 public:
  Settler(const ChildProblem& problem, const FamilyPosterior& family, bool learn_weights)
      : problem_(problem),
        family_(family),
        learn_weights_(learn_weights),
        used_(problem.weights.regressors_of(family.parents)),
        likelihood_(problem.column, family.scatter),
        prior_(process_prior(problem.layout, family.kernel, family.sd)) {}

  [[nodiscard]] std::optional<Step> first() const {
    const ArrayXXd& means = family_.latents.means;
    const GaussianSites sites = likelihood_.over(family_.latents).sites;
    std::optional<Step> step = take(sites);
    return step ? std::move(step)
                : take(likelihood_.sites_with(sites.precisions.abs(), slopes_of(sites, means),
                                              means));
  }

  [[nodiscard]] std::optional<Step> after(const Step& last, double stride) const {
    const ArrayXXd& means = last.latents.means;
    const GaussianSites& aim = last.expected.sites;
    return take(likelihood_.sites_with(
        (1 - stride) * last.sites.precisions + stride * aim.precisions,
        (1 - stride) * slopes_of(last.sites, means) + stride * slopes_of(aim, means), means));
  }

  [[nodiscard]] double height(const Step& step) const {
    return step.bound() + (learn_weights_ ? WeightSpace::log_prior(step.coefficients) : 0);
  }

 private:
  /// Sets the processes, coefficients and pulls. Returns whether the posterior is proper.
  bool regress(Step& step) const {
    const Index target = problem_.weights.regressors();
    RowList places = used_;
    places.push_back(target);
    std::vector<MatrixXd> solved;
    std::vector<MatrixXd> grams;
    for (Index j = 0; j < step.sites.shifts.cols(); ++j) {
      const ArrayXd noises = 1 / step.sites.precisions.col(j);
      const ArrayXd doubted = noises + family_.doubts.col(j);
      if ((noises * doubted <= 0).any() || !step.processes.emplace_back(prior_->with(doubted))) {
        return false;
      }
      const MatrixXd both = with_targets(problem_, used_, step.sites, j);
      solved.push_back(step.processes.back()->solve(both));
      grams.emplace_back(target + 1, target + 1)(places, places) =
          MatrixXd(both.transpose() * solved.back());
    }
    step.coefficients = family_.coefficients;
    if (learn_weights_) {
      std::optional<WeightSpace::Best> best = problem_.weights.best(family_.parents, grams);
      if (!best) {
        return false;
      }
      step.coefficients = std::move(best->coefficients);
    }
    step.pulls.resize(step.sites.shifts.rows(), step.sites.shifts.cols());
    Eigen::VectorXd mix(places.size());
    for (Index j = 0; j < step.pulls.cols(); ++j) {
      mix << -step.coefficients(used_, j), 1;
      step.pulls.col(j) = solved[j] * mix;
    }
    return true;
  }

  [[nodiscard]] std::optional<Step> take(GaussianSites sites) const {
    Step step{.sites = std::move(sites)};
    if (!regress(step)) {
      return std::nullopt;
    }
    const ArrayXXd& precisions = step.sites.precisions;
    ArrayXXd unexplained(precisions.rows(), precisions.cols());
    for (Index j = 0; j < precisions.cols(); ++j) {
      unexplained.col(j) = step.processes[j]->diagonal / precisions.col(j);
      step.divergence += step.processes[j]->log_determinant / 2;
    }
    const double scale = problem_.column.scale;
    step.latents = {(step.sites.shifts - step.pulls.array()) / precisions,
                    ((1 - unexplained) / precisions).max(1e-12 * scale * scale)};
    const ArrayXXd offsets = MatrixXd(problem_.regressors.means.matrix() * step.coefficients);
    step.divergence += (precisions.abs().log() + unexplained - 1 +
                        step.pulls.array() * (step.latents.means - offsets))
                           .sum() /
                       2;
    step.expected = likelihood_.over(step.latents);
    return std::isfinite(step.bound()) ? std::optional(std::move(step)) : std::nullopt;
  }

  const ChildProblem& problem_;
  const FamilyPosterior& family_;
  bool learn_weights_;
  RowList used_;
  ColumnLikelihood likelihood_;
  std::unique_ptr<ProcessPrior> prior_;
};

/// At the best posterior, a change in the posterior adds nothing to the gradient.
BoundGradient gradient_at(const Step& step, const MixedColumn& column, double scatter) {
  BoundGradient gradient{.process = step.processes[0]->gradient(step.pulls.col(0))};
  for (Index j = 1; j < step.pulls.cols(); ++j) {
    const ProcessGradient each = step.processes[j]->gradient(step.pulls.col(j));
    gradient.process.sd += each.sd;
    gradient.process.kernel += each.kernel;
  }
  if (!column.value_law(scatter).labelled()) {
    constexpr double nudge = 1e-6;
    const ColumnLikelihood wider(column, scatter * (1 + nudge));
    gradient.scatter =
        (wider.over(step.latents).log_likelihood - step.expected.log_likelihood) / nudge;
  }
  return gradient;
}

}  // namespace

ChildProblem::ChildProblem(const MixedTable& table, std::size_t child, const LayoutOptions& options)
    : column(table.column(child)),
      layout(lay_out(table.spec(), table.inputs(), column.rows, options)),
      weights(table, child) {}

FamilyPosterior first_guess(const ChildProblem& problem) {
  const MixedColumn& column = problem.column;
  const ValueLaw law = column.value_law(0);
  const ArrayXXd zeros = ArrayXXd::Zero(column.readings.size(), column.latents());
  FamilyPosterior family{
      .coefficients = MatrixXd::Zero(problem.weights.regressors(), column.latents()),
      .doubts = zeros,
      .latents = {zeros, zeros + column.scale * column.scale / 16}};
  if (!law.labelled()) {
    family.latents.means = column.readings.unaryExpr(
        [&](double reading) { return law.link(reading) - column.centre; });
  }
  return family;
}

bool doubt_parents(const ChildProblem& problem, FamilyPosterior& family) {
  family.doubts = MatrixXd(problem.regressors.variances.matrix() * family.coefficients.cwiseAbs2());
  return (family.doubts > 0).any();
}

GaussianSites process_sites(const ChildProblem& problem, const FamilyPosterior& family) {
  const ArrayXXd offsets = MatrixXd(problem.regressors.means.matrix() * family.coefficients);
  const ArrayXXd kept = 1 / (1 + family.sites.precisions * family.doubts);
  return {kept * family.sites.precisions, kept * slopes_of(family.sites, offsets)};
}

std::vector<MatrixXd> site_grams(const ChildProblem& problem, const FamilyPosterior& family) {
  RowList all(problem.weights.regressors());
  std::iota(all.begin(), all.end(), 0);
  const ArrayXXd precisions = family.sites.precisions.abs();
  const GaussianSites sites{precisions, slopes_of(family.sites, family.latents.means) +
                                            precisions * family.latents.means};
  const std::unique_ptr<ProcessPrior> prior =
      process_prior(problem.layout, family.kernel, family.sd);
  std::vector<MatrixXd> grams;
  for (Index j = 0; j < precisions.cols(); ++j) {
    const MatrixXd both = with_targets(problem, all, sites, j);
    grams.emplace_back(both.transpose() *
                       prior->with(1 / precisions.col(j) + family.doubts.col(j))->solve(both));
  }
  return grams;
}

void settle(const ChildProblem& problem, FamilyPosterior& family, const SettleOptions& options,
            BoundGradient* gradient) {
  constexpr int most_steps = 100;
  constexpr double shortest_stride = 0.02;
  const Settler settler(problem, family, options.learn_weights);
  std::optional<Step> step = settler.first();
  if (!step) {
    family.bound = -std::numeric_limits<double>::infinity();
    return;
  }
  double stride = 1;
  for (int count = 0; count < most_steps && stride > shortest_stride; ++count) {
    const double promise = step->promise();
    if (promise < options.tolerance) {
      break;
    }
    std::optional<Step> next = settler.after(*step, stride);
    const double gain = next ? settler.height(*next) - settler.height(*step) : -1;
    if (gain > 0) {
      step = std::move(next);
    }
    // A step that gains much less than it promised has overshot.
    stride = gain <= 0                     ? stride / 2
             : gain < stride * promise / 2 ? stride * 0.7
                                           : std::min(1.0, stride * 1.2);
  }
  if (gradient != nullptr) {
    *gradient = gradient_at(*step, problem.column, family.scatter);
  }
  family.bound = step->bound();
  family.coefficients = std::move(step->coefficients);
  family.sites = std::move(step->sites);
  family.latents = std::move(step->latents);
}

}  // namespace sonde
