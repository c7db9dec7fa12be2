#pragma once

#include <span>
#include <vector>

#include "sonde/core/hash_map.h"
#include "sonde/sim/query/regression/regressors.h"

namespace sonde {

/// What readings are expected to tell about the values that they read: what each would tell alone,
/// less what a regression on the earlier ones foretells of it.
class RevealedInformation {
 public:
  /// They must outlive it, and the regressors are of this bank.
  RevealedInformation(const Bank& bank, const Domain& domain, Regressors& regressors)
      : bank_(bank), domain_(domain), regressors_(regressors), resolutions_(domain.traits.size()) {}

  [[nodiscard]] double of(std::span<const Probe> probes);

 private:
  /// With no less noise than the attribute's resolution, unless it shows whole values.
  [[nodiscard]] Probe blurred(Probe probe);
  [[nodiscard]] double alone(const Probe& probe, const ScoredColumn& shown) const;

  const Bank& bank_;
  const Domain& domain_;
  Regressors& regressors_;
  std::vector<double> resolutions_;  ///< By attribute; 0 until it is needed.
  HashMap<double> alone_;
};

}  // namespace sonde
