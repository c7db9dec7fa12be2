#include "sonde/models/acygp/belief/normal_field.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/sim/world/belief.h"

namespace sonde {
namespace {

using Eigen::Index;

Index position(Site site) { return static_cast<Index>(index(site)); }

}  // namespace

NormalField::NormalField(std::shared_ptr<const LatentField> latent, double resolution,
                         std::vector<Pooled> readings)
    : latent_(std::move(latent)), resolution_(resolution), readings_(std::move(readings)) {}

std::shared_ptr<const NormalField> NormalField::given(std::span<const Reading> readings,
                                                      const Domain& domain) const {
  std::vector<Pooled> pooled = readings_;
  for (const Reading& reading : readings) {
    const auto& [probe, value] = reading;
    auto at = std::ranges::lower_bound(pooled, probe.site, {}, &Pooled::site);
    if (at == pooled.end() || at->site != probe.site) {
      at = pooled.insert(at, {.site = probe.site});
    }
    const double precision = std::pow(std::max(probe.noise.sd, resolution_), -2);
    if (at->exact) {
      // Worlds hold floats, so a value may come back rounded.
      if (probe.noise.exact() && std::abs(*value - at->value) > resolution_ &&
          static_cast<float>(*value) != static_cast<float>(at->value)) {
        throw ImpossibleReading(reading, domain);
      }
    } else if (probe.noise.exact()) {
      *at = {.site = probe.site, .value = *value, .precision = precision, .exact = true};
    } else if (precision > 0) {
      at->precision += precision;
      at->value += (*value - at->value) * (precision / at->precision);
    }
  }
  return std::make_shared<NormalField>(latent_, resolution_, std::move(pooled));
}

bool NormalField::certain(Site site) const {
  const auto at = std::ranges::lower_bound(readings_, site, {}, &Pooled::site);
  return at != readings_.end() && at->site == site && at->exact;
}

std::span<const double> NormalField::means() const {
  const Eigen::VectorXd& means = solution().means;
  return {means.data(), static_cast<std::size_t>(means.size())};
}

void NormalField::covariances(std::span<const Term> sum, Attribute own,
                              std::span<double> out) const {
  const Eigen::MatrixXd& loadings = latent_->loadings;
  Eigen::VectorXd direction = Eigen::VectorXd::Zero(loadings.rows());
  for (const Term& term : sum) {
    if (term.attribute == own && !certain(term.site)) {
      direction += term.weight * loadings.col(position(term.site));
    }
  }
  if (direction.isZero(0)) {
    std::ranges::fill(out, 0);
    return;
  }
  const auto& [means, basis, spread] = solution();
  const Eigen::VectorXd along = basis.transpose() * direction;
  direction += basis * (spread.transpose() * (spread * along) - along);
  Eigen::Map<Eigen::VectorXd>(out.data(), loadings.cols()).noalias() =
      loadings.transpose() * direction;
  for (const Pooled& reading : readings_) {
    if (reading.exact) {
      out[index(reading.site)] = 0;
    }
  }
}

Eigen::MatrixXf NormalField::draw_factors(Index worlds, RandomStream& random) const {
  Eigen::MatrixXf factors = standard_normals(worlds, latent_->loadings.rows(), random);
  if (!readings_.empty()) {
    const auto& [means, basis, spread] = solution();
    const Eigen::MatrixXf directions = basis.cast<float>();
    const Eigen::MatrixXf change = (spread * basis.transpose() - basis.transpose()).cast<float>();
    const Eigen::MatrixXf along = factors * directions;
    factors.noalias() += along * change;
  }
  return factors;
}

void NormalField::to_values(Site site, std::span<float> deviations) const {
  const auto mean = static_cast<float>(means()[index(site)]);
  if (certain(site)) {
    std::ranges::fill(deviations, mean);
  } else {
    Eigen::Map<Eigen::ArrayXf>(deviations.data(), std::ssize(deviations)) += mean;
  }
}

const NormalField::Solution& NormalField::solution() const {
  std::call_once(solved_, [this] { solution_ = solve(); });
  return solution_;
}

NormalField::Solution NormalField::solve() const {
  const Eigen::MatrixXd& loadings = latent_->loadings;
  Eigen::MatrixXd read(loadings.rows(), std::ssize(readings_));
  Eigen::VectorXd surprises(read.cols());
  for (Index i = 0; i < read.cols(); ++i) {
    const Pooled& reading = readings_[i];
    read.col(i) = std::sqrt(reading.precision) * loadings.col(position(reading.site));
    surprises[i] = std::sqrt(reading.precision) * (reading.value - latent_->mean);
  }
  auto [basis, coordinates] = subspace_of(read);
  Eigen::MatrixXd spread = Eigen::MatrixXd::Identity(basis.cols(), basis.cols());
  const Eigen::MatrixXd precision = spread + coordinates * coordinates.transpose();
  precision.llt().matrixL().solveInPlace(spread);

  const Eigen::VectorXd centre = spread.transpose() * (spread * (coordinates * surprises));
  Eigen::VectorXd means = (loadings.transpose() * (basis * centre)).array() + latent_->mean;
  for (const Pooled& reading : readings_) {
    if (reading.exact) {
      means[position(reading.site)] = reading.value;
    }
  }
  return {.means = std::move(means), .basis = std::move(basis), .spread = std::move(spread)};
}

}  // namespace sonde
