#include "sonde/models/acygp/belief/learning/family_density.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sonde {
namespace {

using Eigen::Index;

/// The law of a following value, given its latent value and its own readings.
ValueMoments follower_law(const ValueLaw& law, const PooledReadings& cell, double latent) {
  if (law.type() != AttributeType::normal) {
    return {law.moments(latent).mean, 0};
  }
  const double doubt = 1 / (1 + cell.precision * law.scatter() * law.scatter());
  return {cell.value + doubt * (latent - cell.value), law.scatter() * std::sqrt(doubt)};
}

}  // namespace

FamilyDensity::FamilyDensity(const SamplingTarget& target)
    : target_(target), model_(*target.model), evidence_(target.evidence) {}

bool FamilyDensity::follows(std::size_t attribute) const {
  const AttributeSpec& given = model_.attribute(attribute);
  const bool continuous =
      given.type == AttributeType::positive || given.type == AttributeType::fraction;
  return model_.normal(attribute) ||
         (continuous && given.scatter && *given.scatter <= ValueLaw::least_scatter);
}

bool FamilyDensity::has_followers(std::size_t attribute, AttributeSet below) const {
  for (Index row = 0; follows(attribute) && row < evidence_.rows(); ++row) {
    if (!evidence_.cell(row, attribute).exact && (evidence_.read(row) & below) != 0) {
      return true;
    }
  }
  return false;
}

void FamilyDensity::find_offsets(const Particle& particle, std::size_t attribute) {
  const FamilyGuess& family = particle[attribute];
  latents_.resize(evidence_.rows(), family.mean.size());
  for (Index latent = 0; latent < latents_.cols(); ++latent) {
    latents_.col(latent).setConstant(family.mean[latent]);
  }
  for (const std::size_t parent : Members{family.parents}) {
    model_.add_effect(parent, particle[parent].values, family.weights, latents_);
  }
}

void FamilyDensity::find_pull(std::size_t attribute, const FamilyGuess& family) {
  const StandIn& stand_in = target_.stand_in(attribute);
  const SamplingTarget::Informed& informed = target_.informed(attribute, family.kernel);
  const double scatter = target_.law(attribute, family).scatter();
  const double gain = family.sd / (scatter * scatter + stand_in.least_variance);
  shrink_ = (1 + gain * family.sd * informed.strengths).rsqrt();
  pull_.resize(shrink_.size(), latents_.cols());
  for (Index latent = 0; latent < latents_.cols(); ++latent) {
    residuals_ = stand_in.shares.cwiseProduct(stand_in.targets.col(latent) - latents_.col(latent));
    pull_.col(latent).noalias() = informed.fields.transpose() * residuals_;
    pull_.col(latent).array() *= gain * shrink_.square();
  }
}

std::span<const double> FamilyDensity::latents_in(Index row) {
  row_latents_ = latents_.row(row);
  return {row_latents_.data(), static_cast<std::size_t>(row_latents_.size())};
}

void FamilyDensity::locate(Particle& particle, std::size_t attribute, AttributeSet below,
                           FamilyCoordinates& at) {
  const FamilyGuess& family = particle[attribute];
  const Eigen::MatrixXd& root = target_.root(attribute, family.kernel);
  at.noise = at.field = family.field;
  for (Index latent = 0; latent < at.noise.cols(); ++latent) {
    root.triangularView<Eigen::Lower>().solveInPlace(at.noise.col(latent));
  }
  find_offsets(particle, attribute);
  if (target_.stand_in(attribute).any) {
    const Eigen::MatrixXd& directions = target_.informed(attribute, family.kernel).directions;
    find_pull(attribute, family);
    for (Index latent = 0; latent < at.noise.cols(); ++latent) {
      const Eigen::ArrayXd along = directions.transpose() * at.noise.col(latent);
      const Eigen::VectorXd change = (along - pull_.col(latent).array()) / shrink_ - along;
      at.noise.col(latent).noalias() += directions * change;
    }
    project(attribute, family.kernel, at);
  }
  if (follows(attribute)) {
    const ValueLaw law = target_.law(attribute, family);
    at.strays.setZero(evidence_.rows());
    for (Index row = 0; model_.normal(attribute) && row < evidence_.rows(); ++row) {
      if (const PooledReadings& cell = evidence_.cell(row, attribute); !cell.exact) {
        const auto [mean, sd] =
            follower_law(law, cell, latents_(row, 0) + family.sd * family.field(row, 0));
        at.strays[row] = (family.values[row] - mean) / sd;
      }
    }
  }
  settle(particle, attribute, below, at);
}

void FamilyDensity::project(std::size_t attribute, std::size_t kernel,
                            FamilyCoordinates& at) const {
  const Eigen::MatrixXd& root = target_.root(attribute, kernel);
  at.field.resizeLike(at.noise);
  for (Index latent = 0; latent < at.noise.cols(); ++latent) {
    at.field.col(latent).noalias() = root * at.noise.col(latent);
  }
  if (target_.stand_in(attribute).any) {
    const Eigen::MatrixXd& directions = target_.informed(attribute, kernel).directions;
    at.along.resize(directions.cols(), at.noise.cols());
    for (Index latent = 0; latent < at.noise.cols(); ++latent) {
      at.along.col(latent).noalias() = directions.transpose() * at.noise.col(latent);
    }
  }
}

void FamilyDensity::settle(Particle& particle, std::size_t attribute, AttributeSet below,
                           FamilyCoordinates& at) {
  FamilyGuess& family = particle[attribute];
  find_offsets(particle, attribute);
  family.field = at.field;
  at.log_density = target_.priors->mean_log_density(attribute, family);
  if (target_.stand_in(attribute).any) {
    const Eigen::MatrixXd& fields = target_.informed(attribute, family.kernel).fields;
    find_pull(attribute, family);
    for (Index latent = 0; latent < latents_.cols(); ++latent) {
      auto change = pull_.col(latent);  // From the noise to u.
      change.array() += (shrink_ - 1) * at.along.col(latent).array();
      family.field.col(latent).noalias() += fields * change;
      at.log_density += shrink_.log().sum() - change.dot(at.along.col(latent) + change / 2);
    }
  }
  latents_ += family.sd * family.field;
  if (follows(attribute)) {
    follow(family, attribute, at.strays);
  }
  at.log_density += model_.attribute(attribute).type == AttributeType::binary
                        ? binary_log_likelihood(family, attribute, below)
                        : log_likelihood(family, attribute, below);
}

void FamilyDensity::follow(FamilyGuess& family, std::size_t attribute,
                           const Eigen::VectorXd& strays) const {
  const ValueLaw law(model_.attribute(attribute),
                     model_.normal(attribute) ? target_.law(attribute, family).scatter() : 0);
  for (Index row = 0; row < evidence_.rows(); ++row) {
    if (const PooledReadings& cell = evidence_.cell(row, attribute); !cell.exact) {
      const auto [mean, sd] = follower_law(law, cell, latents_(row, 0));
      family.values[row] = mean + sd * strays[row];
    }
  }
}

double FamilyDensity::log_likelihood(const FamilyGuess& family, std::size_t attribute,
                                     AttributeSet below) {
  const ValueLaw law = target_.law(attribute, family);
  const bool following = follows(attribute);
  double sum = 0;
  for (Index row = 0; row < evidence_.rows(); ++row) {
    const PooledReadings& cell = evidence_.cell(row, attribute);
    // To integrate a noisy number out would take a quadrature, unless it is normal.
    const bool blurred = cell.precision > 0 && !cell.exact && !model_.normal(attribute);
    if (blurred && following) {
      sum += law.log_sensed(cell.value, cell.noise(), family.values[row]);
    } else if (blurred || (!following && (evidence_.read(row) & below) != 0)) {
      sum += ReadingLikelihood(law, family.values[row]).at(latents_in(row));
    } else {
      sum += SamplingTarget::log_likelihood(law, cell, latents_in(row));
    }
  }
  return sum;
}

// The same, with one logarithm for many rows.
double FamilyDensity::binary_log_likelihood(const FamilyGuess& family, std::size_t attribute,
                                            AttributeSet below) const {
  constexpr double largest_log_odds = 300;
  double sum = 0;
  double product = 1;
  for (Index row = 0; row < evidence_.rows(); ++row) {
    const AttributeSet read = evidence_.read(row);
    if ((read & (below | set_of(attribute))) == 0) {
      continue;
    }
    const double odds = std::exp(std::clamp(latents_(row, 0), -largest_log_odds, largest_log_odds));
    const std::vector<double>& likelihoods = evidence_.cell(row, attribute).likelihoods;
    const double one = family.values[row];
    product *=
        ((read & below) != 0 ? 1 - one + one * odds : likelihoods[0] + likelihoods[1] * odds) /
        (1 + odds);
    if (product < 1e-150) {
      sum += std::log(product);
      product = 1;
    }
  }
  return sum + std::log(product);
}

void FamilyDensity::refresh(Particle& particle, std::size_t attribute, AttributeSet below,
                            RandomStream& random) {
  FamilyGuess& family = particle[attribute];
  const ValueLaw law = target_.law(attribute, family);
  bool found = false;
  for (Index row = 0; row < evidence_.rows(); ++row) {
    const PooledReadings& cell = evidence_.cell(row, attribute);
    const bool blurred = cell.precision > 0 && !model_.normal(attribute);
    if (cell.exact || blurred || (evidence_.read(row) & below) != 0) {
      continue;
    }
    if (!std::exchange(found, true)) {
      find_offsets(particle, attribute);
      latents_ += family.sd * family.field;
    }
    family.values[row] = SamplingTarget::draw_value(law, cell, latents_in(row), random);
  }
}

}  // namespace sonde
