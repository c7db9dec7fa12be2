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
    informed_.emplace_back(model->menu(attribute).size());
    if (model->menu_number(attribute) == row_kernels_.size()) {
      row_kernels_.emplace_back(model->menu(attribute).size());
    }
  }
}

const SamplingTarget::RowKernel& SamplingTarget::row_kernel(std::size_t attribute,
                                                            std::size_t kernel) const {
  return row_kernels_[model->menu_number(attribute)].at(kernel, [&] {
    const KernelMenu::Factors& factors = model->menu(attribute).factors(kernel);
    RowKernel rows{.loadings = factors.loadings(Eigen::all, evidence.points())};
    Eigen::VectorXd own = Eigen::VectorXd::Constant(evidence.rows(), KernelMenu::jitter);
    if (factors.left_out.size() > 0) {
      own += factors.left_out(evidence.points()).cast<double>();
    }
    const MatrixXd loadings = rows.loadings.cast<double>();
    MatrixXd correlations = loadings.transpose() * loadings;
    correlations.diagonal() += own;
    const Eigen::LLT<MatrixXd> cholesky(correlations);
    rows.root = cholesky.matrixL();
    rows.precision = cholesky.solve(MatrixXd::Identity(evidence.rows(), evidence.rows()));
    rows.own_sds = own.cwiseSqrt().cast<float>();
    rows.corrections = MatrixXd(loadings * rows.precision).cast<float>();
    return rows;
  });
}

const SamplingTarget::Informed& SamplingTarget::informed(std::size_t attribute,
                                                         std::size_t kernel) const {
  return informed_[attribute].at(kernel, [&] {
    const MatrixXd& root = row_kernel(attribute, kernel).root;
    const MatrixXd weighted = stand_ins_[attribute].shares.cwiseSqrt().asDiagonal() * root;
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(weighted.transpose() * weighted);
    // Even the most precise readings say little about the jitter.
    const Index kept = (solver.eigenvalues().array() > 2 * KernelMenu::jitter).count();
    const MatrixXd directions = solver.eigenvectors().rightCols(kept);
    return Informed{directions, solver.eigenvalues().tail(kept), root * directions};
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
