#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/models/acygp/belief/described/latent_field.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

/// What the readings at one site say about its binary value.
struct Evidence {
  Site site{};
  double log_odds = 0;  ///< The log-likelihood of 1 less that of 0: infinite if read exactly.
  float strayed = 1;    ///< As in PooledReadings.
};

/// The factors of a latent field, given evidence on values that are 1 with chance sigmoid(f).
///
/// Expectation propagation gives a Gaussian that is close. Draws from it are then weighted by the
/// true likelihood, resampled and moved, in as many tempered steps as keep the weights even. So the
/// draws follow the true posterior, with an error that falls as one over their number.
class LogisticPosterior {
 public:
  LogisticPosterior(const LatentField& field, std::span<const Evidence> evidence);

  /// A row a world, a column a factor.
  [[nodiscard]] Eigen::MatrixXf draw(Eigen::Index worlds, RandomStream& random) const;

 private:
  /// The likelihood floor + (1 - 2 floor) sigmoid(sign f), and its Gaussian stand-in
  /// exp(shift f - precision f² / 2).
  struct Term {
    double sign;
    double floor;
    double precision = 0;
    double shift = 0;

    void match(double cavity_mean, double cavity_variance);
  };

  /// Standard normal coordinates of the Gaussian, a row a particle, and the log of each one's
  /// weight.
  struct Particles {
    Eigen::MatrixXf coordinates;
    Eigen::ArrayXf log_weights;
  };

  [[nodiscard]] Particles weigh(Eigen::MatrixXf coordinates) const;
  [[nodiscard]] Eigen::MatrixXf temper(Eigen::Index count, RandomStream& random) const;
  double move(Particles& particles, float temperature, float step, RandomStream& random) const;

  std::vector<Term> terms_;
  Eigen::MatrixXf basis_;  ///< Orthonormal columns: the directions of z that the evidence is about.
  Eigen::RowVectorXf centre_;  ///< Along those directions, z = centre + coordinates * spread,
  Eigen::MatrixXf spread_;
  Eigen::VectorXf site_centres_;  ///< and f at the terms' sites likewise.
  Eigen::MatrixXf site_spreads_;
};

}  // namespace sonde
