#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>

#include "sonde/core/random.h"
#include "sonde/models/acygp/belief/learning/particle.h"
#include "sonde/models/acygp/belief/learning/target.h"

namespace sonde {

/// An attribute's process and values, in terms that stay plausible when its law changes.
struct FamilyCoordinates {
  /// Standard normal numbers, if the stand-in is right: they give the process under the posterior
  /// that the stand-in implies. So a move that keeps them integrates a Gaussian process out.
  Eigen::MatrixXd noise;
  Eigen::MatrixXd field;   ///< The kernel's root times the noise.
  Eigen::MatrixXd along;   ///< The noise along each informed direction.
  Eigen::VectorXd strays;  ///< Of values that follow the latent ones, in standard deviations.

  /// Of the family's values, times the prior of its mean but of nothing else.
  double log_density = 0;
};

/// The posterior density of one attribute given its parents' values, in those coordinates.
///
/// A value that is not known exactly is treated in one of three ways. It *follows* the latent value
/// if it is normal or has no scatter. Otherwise it is *held* if it has readings below it, and
/// integrated out if it has none, which leaves it stale until refresh(). `below` is the attributes
/// whose readings count as below it.
class FamilyDensity {
 public:
  explicit FamilyDensity(const SamplingTarget& target);

  /// Whether some values follow the latent ones, so that the children's densities change too.
  [[nodiscard]] bool has_followers(std::size_t attribute, AttributeSet below) const;

  /// Finds the coordinates of the particle's state.
  void locate(Particle& particle, std::size_t attribute, AttributeSet below, FamilyCoordinates& at);

  /// Works out `field` and `along`, once the noise or the kernel has changed.
  void project(std::size_t attribute, std::size_t kernel, FamilyCoordinates& at) const;

  /// Sets the particle's process and following values from the coordinates, and their density.
  void settle(Particle& particle, std::size_t attribute, AttributeSet below, FamilyCoordinates& at);

  /// Draws the values that have no readings below them, given the latent ones.
  void refresh(Particle& particle, std::size_t attribute, AttributeSet below, RandomStream& random);

 private:
  [[nodiscard]] bool follows(std::size_t attribute) const;
  void find_offsets(const Particle& particle, std::size_t attribute);
  void find_pull(std::size_t attribute, const FamilyGuess& family);
  [[nodiscard]] std::span<const double> latents_in(Eigen::Index row);
  void follow(FamilyGuess& family, std::size_t attribute, const Eigen::VectorXd& strays) const;
  [[nodiscard]] double log_likelihood(const FamilyGuess& family, std::size_t attribute,
                                      AttributeSet below);
  [[nodiscard]] double binary_log_likelihood(const FamilyGuess& family, std::size_t attribute,
                                             AttributeSet below) const;

  const SamplingTarget& target_;
  const LearningModel& model_;
  const EvidenceTable& evidence_;

  Eigen::MatrixXd latents_;  ///< After find_offsets(), without the process.
  Eigen::RowVectorXd row_latents_;
  // Along each informed direction, under the stand-in's posterior:
  Eigen::MatrixXd pull_;   ///< the mean of u,
  Eigen::ArrayXd shrink_;  ///< and its sd.
  Eigen::VectorXd residuals_;
};

}  // namespace sonde
