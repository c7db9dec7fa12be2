#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/models/acygp/belief/learning/evidence_table.h"
#include "sonde/models/acygp/belief/learning/particle.h"
#include "sonde/models/acygp/belief/learning/rough_scale.h"

namespace sonde {

/// The prior of all that a model leaves open. It is weakly informative, in units that follow any
/// rough range and the readings so far. It serves until later ones show it to be out of scale.
class Priors {
 public:
  struct Bell {
    double mean = 0;
    double sd = 1;

    [[nodiscard]] double draw(RandomStream& random) const { return mean + sd * random.normal(); }
    [[nodiscard]] Bell widened(double further_sd) const {
      return {mean, std::hypot(sd, further_sd)};
    }
    /// 0 at the mean.
    [[nodiscard]] double log_density(double value) const;
  };

  Priors(const LearningModel& model, const EvidenceTable& evidence);

  [[nodiscard]] bool suit(const EvidenceTable& evidence) const;

  [[nodiscard]] const RoughScale& scale(std::size_t attribute) const { return scales_[attribute]; }
  [[nodiscard]] double usual_scatter(std::size_t attribute) const;
  [[nodiscard]] double mean_sd(std::size_t attribute) const { return own_[attribute].level.sd; }

  /// The log odds of each edge that `child` may have or not, before cycles are ruled out.
  [[nodiscard]] double edge_log_odds(std::size_t child) const;

  /// A particle with no rows. `lineage` gets its graph.
  [[nodiscard]] Particle draw(Lineage& lineage, RandomStream& random) const;

  /// Throws InputError if the rules leave the edge none.
  void draw_weights(std::size_t parent, std::size_t child, FamilyGuess& family,
                    RandomStream& random) const;

  // These are up to a constant.
  [[nodiscard]] double mean_log_density(std::size_t attribute, const FamilyGuess& family) const;
  /// Of the logarithms of the sd and the scatter.
  [[nodiscard]] double spreads_log_density(std::size_t attribute, const FamilyGuess& family) const;
  /// Minus infinity if they break a rule.
  [[nodiscard]] double weights_log_density(std::size_t parent, std::size_t child,
                                           const FamilyGuess& family) const;

 private:
  struct Own {
    Bell level;     ///< The mean latent value where each parent is at its centre.
    double sd = 1;  ///< Usual sizes.
    double scatter = 0;
    double effect = 1;  ///< The sd of what a parent adds if it changes by two spreads.
  };

  [[nodiscard]] Own own_prior(std::size_t attribute) const;
  [[nodiscard]] double weight_sd(std::size_t parent, std::size_t child, Eigen::Index term,
                                 Eigen::Index latent) const;
  [[nodiscard]] double added_at_centres(const FamilyGuess& family, Eigen::Index latent) const;
  [[nodiscard]] AttributeSet draw_parents(std::size_t child, RandomStream& random) const;
  void draw_numbers(std::size_t attribute, FamilyGuess& family, RandomStream& random) const;

  const LearningModel& model_;
  std::vector<RoughScale> scales_;
  std::vector<Own> own_;
};

}  // namespace sonde
