#include "sonde/sim/query/regression/revealed_information.h"

#include <algorithm>
#include <cmath>

#include "sonde/sim/estimators/density.h"
#include "sonde/sim/estimators/moments.h"
#include "sonde/sim/estimators/resolution.h"
#include "sonde/sim/query/revealed.h"

namespace sonde {

double RevealedInformation::of(std::span<const Probe> probes) {
  std::vector<Probe> read(probes.size());
  std::ranges::transform(probes, read.begin(), [&](const Probe& probe) { return blurred(probe); });
  read = in_fixed_order({}, read);
  const Design design = regressors_.design({}, read);
  double sum = 0;
  Eigen::Index column = 0;
  for (std::size_t at = 0; at < design.readings.size(); ++at) {
    const ScoredColumn& shown = *design.readings[at];
    const std::uint64_t name = hash(read[at]);
    const double* known = alone_.find(name);
    const double most =
        known != nullptr ? *known : alone_[name] = alone(read[at], regressors_.shown(read[at], {}));
    double told = most;
    for (const Eigen::Index end = column + shown.size(); column < end; ++column) {
      const double by_chance = static_cast<double>(column) / static_cast<double>(bank_.size());
      told += std::log(std::pow(design.root(column, column), 2) / (1 - by_chance)) / 2;
    }
    sum += std::clamp(told, 0.0, most);
  }
  return sum;
}

Probe RevealedInformation::blurred(Probe probe) {
  if (!shows_whole_values(probe, domain_)) {
    double& finest = resolutions_[index(probe.attribute)];
    finest = finest > 0 ? finest : resolution_of(probe.attribute, bank_, domain_);
    probe.noise.sd = std::max(probe.noise.sd, finest);
  }
  return probe;
}

/// The entropy of what it shows, less that of its noise.
double RevealedInformation::alone(const Probe& probe, const ScoredColumn& shown) const {
  const auto surprise = [](double chance) { return chance > 0 ? -chance * std::log(chance) : 0; };
  if (shows_whole_values(probe, domain_)) {
    const double flip = probe.noise.flip;
    const double wrong = wrong_values(probe.attribute, domain_);
    double told = -surprise(1 - flip) - wrong * surprise(flip / wrong);
    std::ranges::for_each(shown.shares(), [&](double share) { told += surprise(share); });
    return std::max(told, 0.0);
  }
  // A normal law has the most entropy, and a weak reading is as good as normal.
  const double ratio = moments_of(bank_.reals(probe.attribute, probe.site)).spread / probe.noise.sd;
  const double at_most = std::log1p(ratio * ratio) / 2;
  if (ratio < 1 || shown.values().size() < bank_.size() / 2 + 1) {
    return at_most;
  }
  const std::vector<float> sorted(shown.values().begin(), shown.values().end());
  const double told = entropy_by_spacings(sorted) - normal_entropy - std::log(probe.noise.sd);
  return std::clamp(told, 0.0, at_most);
}

}  // namespace sonde
