#include "sonde/models/acygp/belief/described/logistic_posterior.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "sonde/core/normal.h"
#include "sonde/core/resample.h"
#include "sonde/models/acygp/belief/kernel_factors.h"

namespace sonde {
namespace {

using Eigen::Index;

Eigen::ArrayXf weights_at(const Eigen::ArrayXf& log_weights, float power) {
  return (power * (log_weights - log_weights.maxCoeff())).exp();
}

/// The effective number of particles, as a share of them all.
float evenness(const Eigen::ArrayXf& weights) {
  return weights.mean() * weights.mean() / weights.square().mean();
}

}  // namespace

// Matches the moments of a probit curve that is close to the sigmoid, which have a closed form.
void LogisticPosterior::Term::match(double cavity_mean, double cavity_variance) {
  constexpr double probit_scale = 1.7;
  const double variance = probit_scale * probit_scale + cavity_variance;
  const double z = std::max(sign * cavity_mean / std::sqrt(variance), -30.0);
  const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  const double chance = floor + (1 - 2 * floor) * chance_below(z);
  const double slope = sign * (1 - 2 * floor) * density / (chance * std::sqrt(variance));
  const double curvature = slope * (slope + cavity_mean / variance);
  if (curvature <= 0 || std::abs(slope) >= 1) {  // A sigmoid's logarithm is never steeper than 1.
    precision = 0;
    shift = std::clamp(slope, -1.0, 1.0);
    return;
  }
  precision = curvature / (1 - cavity_variance * curvature);
  shift = (slope + cavity_mean * curvature) / (1 - cavity_variance * curvature);
}

LogisticPosterior::LogisticPosterior(const LatentField& field, std::span<const Evidence> evidence) {
  const auto count = static_cast<Index>(evidence.size());
  Eigen::MatrixXd read(field.loadings.factors(), count);
  Eigen::VectorXd means(count);
  for (Index i = 0; i < count; ++i) {
    const auto [site, log_odds, strayed] = evidence[i];
    read.col(i) = field.loadings.column(static_cast<Index>(index(site)));
    means[i] = field.means[static_cast<Index>(index(site))];
    terms_.push_back(
        {.sign = log_odds < 0 ? -1.0 : 1.0, .floor = 1 / (1 + std::exp(std::abs(log_odds)))});
  }
  const auto [basis, loadings] = subspace_of(read);
  const Index rank = basis.cols();

  Eigen::VectorXd centre = Eigen::VectorXd::Zero(rank);
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Identity(rank, rank);
  Eigen::VectorXd cross(rank);
  constexpr int sweeps = 4;
  for (Index update = 0; update < sweeps * count; ++update) {
    Term& term = terms_[update % count];
    const auto loading = loadings.col(update % count);
    cross.noalias() = covariance * loading;
    const double variance = loading.dot(cross);
    const double mean = means[update % count] + loading.dot(centre);
    const Term old = term;
    const double kept = 1 - variance * old.precision;
    term.match((mean - variance * old.shift) / kept, variance / kept);
    const double precision = term.precision - old.precision;
    const double scale = 1 / (1 + precision * variance);
    centre += (term.shift - old.shift - precision * mean) * scale * cross;
    covariance.noalias() -= precision * scale * cross * cross.transpose();
  }

  const Eigen::MatrixXd spread = covariance.llt().matrixU();
  basis_ = basis.cast<float>();
  centre_ = centre.transpose().cast<float>();
  spread_ = spread.cast<float>();
  site_centres_ = (loadings.transpose() * centre + means).cast<float>();
  site_spreads_ = (spread * loadings).cast<float>();
}

Eigen::MatrixXf LogisticPosterior::draw(Index worlds, RandomStream& random) const {
  constexpr Index fewest_particles = 128;
  Eigen::MatrixXf factors = standard_normals(worlds, basis_.rows(), random);
  if (!terms_.empty()) {
    const Eigen::MatrixXf coordinates = temper(std::max(worlds, fewest_particles), random);
    Eigen::MatrixXf change = coordinates.topRows(worlds) * spread_;
    change.rowwise() += centre_;
    change.noalias() -= factors * basis_;
    factors.noalias() += change * basis_.transpose();
  }
  return factors;
}

LogisticPosterior::Particles LogisticPosterior::weigh(Eigen::MatrixXf coordinates) const {
  Eigen::ArrayXXf latent = coordinates * site_spreads_;
  Eigen::ArrayXf log_weights = Eigen::ArrayXf::Zero(coordinates.rows());
  for (Index i = 0; i < latent.cols(); ++i) {
    const Term& term = terms_[i];
    auto f = latent.col(i);
    f += site_centres_[i];
    log_weights +=
        f * (static_cast<float>(term.precision / 2) * f - static_cast<float>(term.shift));
    f *= static_cast<float>(term.sign);
    if (const auto floor = static_cast<float>(term.floor); floor > 0) {
      log_weights += (floor + (1 - 2 * floor) / (1 + (-f).exp())).log();
    } else {
      log_weights += f.min(0) - (1 + (-f.abs()).exp()).log();
    }
  }
  return {std::move(coordinates), std::move(log_weights)};
}

Eigen::MatrixXf LogisticPosterior::temper(Index count, RandomStream& random) const {
  constexpr float least_evenness = 0.8F;
  constexpr int moves_a_stage = 6;
  Particles particles = weigh(standard_normals(count, spread_.rows(), random));
  std::vector<double> cumulative(count);
  float step = 1;
  for (float temperature = 0; temperature < 1;) {
    float rise = 1 - temperature;
    Eigen::ArrayXf weights = weights_at(particles.log_weights, rise);
    while (evenness(weights) < least_evenness) {
      weights = weights_at(particles.log_weights, rise *= 0.7F);
    }
    const bool in_one_step = rise == 1;
    temperature = rise == 1 - temperature ? 1 : temperature + rise;

    std::inclusive_scan(weights.begin(), weights.end(), cumulative.begin(), std::plus{}, 0.0);
    const std::vector<std::uint32_t> drawn = resample(cumulative, count, random);
    particles = {particles.coordinates(drawn, Eigen::all), particles.log_weights(drawn)};
    for (int i = 0; i < moves_a_stage && !in_one_step; ++i) {
      const double accepted = move(particles, temperature, step, random);
      step = std::min(1.0F, step * (accepted < 0.4 ? 0.7F : 1.2F));
    }
  }
  return std::move(particles.coordinates);
}

// A Crank-Nicolson proposal leaves the Gaussian as it is, so only the weights decide acceptance.
// Returns the share accepted.
double LogisticPosterior::move(Particles& particles, float temperature, float step,
                               RandomStream& random) const {
  const Index count = particles.coordinates.rows();
  const Particles proposed = weigh(std::sqrt(1 - step * step) * particles.coordinates +
                                   step * standard_normals(count, spread_.rows(), random));
  Index accepted = 0;
  for (Index i = 0; i < count; ++i) {
    if (random.uniform() <
        std::exp(temperature * (proposed.log_weights[i] - particles.log_weights[i]))) {
      particles.coordinates.row(i) = proposed.coordinates.row(i);
      particles.log_weights[i] = proposed.log_weights[i];
      ++accepted;
    }
  }
  return static_cast<double>(accepted) / static_cast<double>(count);
}

}  // namespace sonde
