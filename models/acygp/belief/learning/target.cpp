#include "sonde/models/acygp/belief/learning/target.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <numeric>
#include <utility>

#include "sonde/models/acygp/likelihood/links.h"
#include "sonde/sim/estimators/resolution.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Chances = boost::container::small_vector<double, 16>;

/// Of each label and of the cell's readings together.
Chances joint_chances(const PooledReadings& cell, std::span<const double> latents) {
  Chances chances(latents.size() + 1);
  ValueLaw::chances(latents, {chances.data(), chances.size()});
  for (std::size_t label = 0; label < chances.size(); ++label) {
    chances[label] = std::max(chances[label], 1e-300) * cell.likelihoods[label];
  }
  return chances;
}

double sum_of(const Chances& chances) {
  return std::accumulate(chances.begin(), chances.end(), 0.0);
}

double least_scatter(const LearningModel& model, std::size_t attribute, double sd) {
  return model.normal(attribute) ? finest_spread * sd : ValueLaw::least_scatter;
}

/// What each row has beyond its loadings.
Eigen::VectorXd own_variances(const KernelMenu::Factors& factors, const EvidenceTable& evidence) {
  Eigen::VectorXd own = Eigen::VectorXd::Constant(evidence.rows(), KernelMenu::jitter);
  if (factors.left_out.size() > 0) {
    own += factors.left_out(evidence.points()).cast<double>();
  }
  return own;
}

}  // namespace

SamplingTarget::SamplingTarget(std::shared_ptr<const LearningModel> its_model,
                               std::shared_ptr<const Priors> its_priors, EvidenceTable its_evidence)
    : model(std::move(its_model)),
      priors(std::move(its_priors)),
      evidence(std::move(its_evidence)) {
  for (const std::size_t attribute : Members{model->constraints.modelled()}) {
    const double least = least_scatter(*model, attribute, priors->scale(attribute).spread);
    stand_ins_.emplace_back(*model, evidence, attribute,
                            std::max(priors->usual_scatter(attribute), least));
    const std::size_t kernels = model->menu(attribute).size();
    informed_.emplace_back(kernels);
    if (model->menu_number(attribute) == matrices_.size()) {
      matrices_.emplace_back(kernels);
    }
  }
}

const MatrixXd& SamplingTarget::root(std::size_t attribute, std::size_t kernel) const {
  return matrices(attribute).roots.at(kernel, [&] {
    const KernelMenu::Factors& factors = model->menu(attribute).factors(kernel);
    const MatrixXd loadings = factors.loadings(Eigen::all, evidence.points()).cast<double>();
    MatrixXd correlations = own_variances(factors, evidence).asDiagonal();
    correlations.triangularView<Eigen::Lower>() += loadings.transpose() * loadings;
    return MatrixXd(correlations.llt().matrixL());
  });
}

void SamplingTarget::extend_root(const SamplingTarget& before, std::size_t attribute,
                                 std::size_t kernel) const {
  matrices(attribute).roots.at(kernel, [&] {
    const Index last = before.evidence.rows();
    if (last == evidence.rows()) {
      return before.root(attribute, kernel);
    }
    const KernelMenu::Factors& factors = model->menu(attribute).factors(kernel);
    const auto loadings = [&](Index row) {
      return factors.loadings.col(evidence.points()[row]).cast<double>();
    };
    const Eigen::VectorXd added = loadings(last);
    Eigen::VectorXd edge(last);
    for (Index row = 0; row < last; ++row) {
      edge[row] = added.dot(loadings(row));
    }
    MatrixXd grown(last + 1, last + 1);
    if (last > 0) {
      const MatrixXd& old = before.root(attribute, kernel);
      old.triangularView<Eigen::Lower>().solveInPlace(edge);
      grown.topLeftCorner(last, last) = old;
    }
    grown.col(last).setZero();
    grown.row(last).head(last) = edge;
    grown(last, last) = std::sqrt(own_variances(factors, evidence)[last] +
                                  std::max(added.squaredNorm() - edge.squaredNorm(), 0.0));
    return grown;
  });
}

const Eigen::VectorXd& SamplingTarget::precisions(std::size_t attribute, std::size_t kernel,
                                                  Index row) const {
  const auto& columns = matrices(attribute).precisions.at(
      kernel, [&] { return std::make_unique<LazyList<Eigen::VectorXd>>(evidence.rows()); });
  return columns->at(row, [&] {
    const MatrixXd& lower = root(attribute, kernel);
    const Index rest = lower.rows() - row;
    Eigen::VectorXd column = Eigen::VectorXd::Unit(lower.rows(), row);
    lower.bottomRightCorner(rest, rest)
        .triangularView<Eigen::Lower>()
        .solveInPlace(column.tail(rest));
    lower.transpose().triangularView<Eigen::Upper>().solveInPlace(column);
    return column;
  });
}

const SamplingTarget::RowKernel& SamplingTarget::row_kernel(std::size_t attribute,
                                                            std::size_t kernel) const {
  return matrices(attribute).row_kernels.at(kernel, [&] {
    const KernelMenu::Factors& factors = model->menu(attribute).factors(kernel);
    RowKernel rows{.loadings = factors.loadings(Eigen::all, evidence.points()),
                   .own_sds = own_variances(factors, evidence).cwiseSqrt().cast<float>()};
    const auto lower = root(attribute, kernel).triangularView<Eigen::Lower>();
    MatrixXd corrections = rows.loadings.cast<double>();
    lower.transpose().solveInPlace<Eigen::OnTheRight>(corrections);
    lower.solveInPlace<Eigen::OnTheRight>(corrections);
    rows.corrections = corrections.cast<float>();
    return rows;
  });
}

const SamplingTarget::Informed& SamplingTarget::informed(std::size_t attribute,
                                                         std::size_t kernel) const {
  return informed_[attribute].at(kernel, [&] {
    const MatrixXd& lower = root(attribute, kernel);
    const MatrixXd weighted = stand_ins_[attribute].shares.cwiseSqrt().asDiagonal() * lower;
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(weighted.transpose() * weighted);
    // Even the most precise readings say little about the jitter.
    const Index kept = (solver.eigenvalues().array() > 2 * KernelMenu::jitter).count();
    const MatrixXd directions = solver.eigenvectors().rightCols(kept);
    return Informed{directions, solver.eigenvalues().tail(kept), lower * directions};
  });
}

ValueLaw SamplingTarget::law(std::size_t attribute, const FamilyGuess& family) const {
  return {model->attribute(attribute),
          std::max(family.scatter, least_scatter(*model, attribute, family.sd))};
}

double SamplingTarget::log_likelihood(const ValueLaw& law, const PooledReadings& cell,
                                      std::span<const double> latents) {
  if (!cell.any()) {
    return 0;
  }
  return law.labelled() ? std::log(sum_of(joint_chances(cell, latents)))
                        : ReadingLikelihood(law, cell.value, cell.noise()).at(latents[0]).value;
}

double SamplingTarget::draw_value(const ValueLaw& law, const PooledReadings& cell,
                                  std::span<const double> latents, RandomStream& random) {
  if (cell.exact) {
    return cell.value;
  }
  if (!cell.any()) {
    return law.draw(latents, random);
  }
  if (!law.labelled()) {
    return ReadingLikelihood(law, cell.value, cell.noise()).draw(latents, random);
  }
  Chances chances = joint_chances(cell, latents);
  for (const double sum = sum_of(chances); double& chance : chances) {
    chance /= sum;
  }
  return static_cast<double>(pick_one({chances.data(), chances.size()}, random));
}

}  // namespace sonde
