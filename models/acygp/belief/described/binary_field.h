#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "sonde/core/bits.h"
#include "sonde/models/acygp/belief/described/logistic_posterior.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// An attribute that is 1 with chance sigmoid(f), given its readings. Threads may share it.
class BinaryField {
 public:
  /// `evidence` is sorted by site.
  explicit BinaryField(std::shared_ptr<const LatentField> latent,
                       std::vector<Evidence> evidence = {});

  /// The readings are of this attribute, and have values. Throws ImpossibleReading.
  [[nodiscard]] std::shared_ptr<const BinaryField> given(std::span<const Reading> readings,
                                                         const Domain& domain) const;

  /// Of the readings at the site, as in Evidence.
  [[nodiscard]] double log_odds(Site site) const { return evidence_at(site).log_odds; }
  [[nodiscard]] bool certain(Site site) const;
  [[nodiscard]] const LatentField& latent() const { return *latent_; }

  /// A row a world, a column a factor.
  [[nodiscard]] Eigen::MatrixXf draw_factors(Eigen::Index worlds, RandomStream& random) const;

  /// Draws an uncertain site's values, from its loadings times the factors of each world.
  void draw_values(Site site, std::span<const float> deviations, Key key,
                   std::span<Word> out) const;

 private:
  [[nodiscard]] Evidence evidence_at(Site site) const;

  std::shared_ptr<const LatentField> latent_;
  std::vector<Evidence> evidence_;
  mutable std::once_flag solved_;
  mutable std::optional<LogisticPosterior> posterior_;
};

}  // namespace sonde
