#include "sonde/sim/query/regions/running_normal.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sonde {
namespace {

/// Takes from the covariances with a probe what earlier readings have explained.
void take_explained(std::span<const ReadingEffect> earlier, const Probe& probe,
                    std::size_t attribute, std::vector<double>& covariances) {
  for (const ReadingEffect& effect : earlier) {
    const double weight = effect.slope(probe.attribute, probe.site);
    const std::vector<double>& slopes = effect.slopes[attribute];
    // Beside the resolution of any reading, a smaller share is nothing.
    if (std::abs(weight) > 1e-10 * effect.noise) {
      for (std::size_t site = 0; site < slopes.size(); ++site) {
        covariances[site] -= weight * slopes[site];
      }
    }
  }
}

}  // namespace

bool wholly_normal(const Belief& belief) {
  return belief.gaussian() != nullptr &&
         std::ranges::count(belief.domain()->traits, ValueType::binary, &AttributeTraits::type) ==
             0;
}

RunningNormal::RunningNormal(std::shared_ptr<const Belief> prior) : prior_(std::move(prior)) {
  for (std::uint32_t at = 0; at < prior_->domain()->attributes.size(); ++at) {
    const std::span<const double> means = prior_->gaussian()->means(Attribute{at});
    means_.emplace_back(means.begin(), means.end());
    prior_->gaussian()->variances(Attribute{at}, variances_.emplace_back(means.size()));
  }
}

double RunningNormal::noise(const Probe& probe) const {
  return std::max(probe.noise.sd, prior_->gaussian()->resolution(probe.attribute));
}

ReadingEffect RunningNormal::effect_of(const Probe& probe,
                                       std::span<const ReadingEffect> planned) const {
  ReadingEffect effect{.probe = probe, .noise = noise(probe)};
  for (std::uint32_t at = 0; at < attributes(); ++at) {
    std::vector<double>& covariances = effect.slopes.emplace_back(means_[at].size());
    prior_->gaussian()->covariances({{{probe.attribute, probe.site}}}, Attribute{at}, covariances);
    take_explained(taken_, probe, at, covariances);
    take_explained(planned, probe, at, covariances);
    if (std::ranges::count(covariances, 0.0) == std::ssize(covariances)) {
      covariances = std::vector<double>();
    }
  }
  const double variance = std::max(effect.slope(probe.attribute, probe.site), 0.0);
  effect.sd = std::sqrt(variance + effect.noise * effect.noise);
  const double scale = effect.sd > 0 ? 1 / effect.sd : 0;
  for (std::vector<double>& slopes : effect.slopes) {
    for (double& slope : slopes) {
      slope *= scale;
    }
  }
  return effect;
}

const ReadingEffect& RunningNormal::take(const Reading& reading) {
  const Probe& probe = reading.probe;
  const ReadingEffect& effect = taken_.emplace_back(effect_of(probe));
  const double surprise = (*reading.value - means(probe.attribute)[index(probe.site)]) / effect.sd;
  for (std::size_t at = 0; at < attributes(); ++at) {
    const std::vector<double>& slopes = effect.slopes[at];
    for (std::size_t site = 0; site < slopes.size(); ++site) {
      means_[at][site] += surprise * slopes[site];
      variances_[at][site] -= slopes[site] * slopes[site];
    }
  }
  return effect;
}

}  // namespace sonde
