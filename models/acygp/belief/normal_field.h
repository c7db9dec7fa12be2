#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "sonde/models/acygp/belief/latent_field.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// An attribute that is a Gaussian process, given its readings. Threads may share it.
///
/// An exact reading fixes the value at its own site. To other sites it is a reading whose noise is
/// the field's resolution.
class NormalField {
 public:
  /// All the readings at one site, as if they were one.
  struct Pooled {
    Site site{};
    double value = 0;
    double precision = 0;
    bool exact = false;
  };

  /// `readings` are sorted by site.
  NormalField(std::shared_ptr<const LatentField> latent, double resolution,
              std::vector<Pooled> readings = {});

  /// The readings are of this attribute, and have values. Throws ImpossibleReading.
  [[nodiscard]] std::shared_ptr<const NormalField> given(std::span<const Reading> readings,
                                                         const Domain& domain) const;

  [[nodiscard]] bool certain(Site site) const;
  [[nodiscard]] const LatentField& latent() const { return *latent_; }
  [[nodiscard]] double resolution() const { return resolution_; }
  [[nodiscard]] std::span<const double> means() const;

  /// Writes the covariance with each site of those terms of `sum` that are about `own`.
  void covariances(std::span<const Term> sum, Attribute own, std::span<double> out) const;

  /// A row a world, a column a factor, less its mean.
  [[nodiscard]] Eigen::MatrixXf draw_factors(Eigen::Index worlds, RandomStream& random) const;

  /// Turns the site's loadings times the factors of each world into its values.
  void to_values(Site site, std::span<float> deviations) const;

 private:
  struct Solution {
    Eigen::VectorXd means;
    Eigen::MatrixXd basis;   ///< The directions of z that the readings are about.
    Eigen::MatrixXd spread;  ///< Along those, the covariance of z is spreadᵀ spread.
  };

  [[nodiscard]] const Solution& solution() const;
  [[nodiscard]] Solution solve() const;

  std::shared_ptr<const LatentField> latent_;
  double resolution_;
  std::vector<Pooled> readings_;
  mutable std::once_flag solved_;
  mutable Solution solution_;
};

}  // namespace sonde
