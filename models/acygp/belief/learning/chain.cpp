#include "sonde/models/acygp/belief/learning/chain.h"

#include <algorithm>
#include <cmath>

namespace sonde {

MarkovChain::MarkovChain(const SamplingTarget& target, Key key)
    : target_(target),
      random_(key),
      families_(target, lineage_, random_),
      rows_(target, lineage_, random_) {}

void MarkovChain::move(Particle& particle, std::size_t sweeps) {
  lineage_.trace(particle);
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    families_.sweep(particle);
    rows_.sweep(particle);
  }
}

// With many readings a chain can stay at a graph that fits far worse than another's. Such a chain
// is dropped, since the posterior has next to no weight there.
std::vector<Particle> MarkovChain::settled_chains(std::size_t count) {
  constexpr Eigen::Index looks = 8;
  constexpr double negligible = 10;  // In log density.
  const std::size_t sweeps_a_look = target_.model->options.refit * 2 + 1;
  std::vector<Particle> chains;
  Eigen::ArrayXXd fits(looks, count);
  for (Eigen::Index chain = 0; chain < fits.cols(); ++chain) {
    Particle& particle = chains.emplace_back(target_.priors->draw(lineage_, random_));
    rows_.extend(particle);
    families_.start(particle);
    move(particle, sweeps_a_look * static_cast<std::size_t>(std::min<Eigen::Index>(
                                       4 + target_.evidence.rows() / 2, 24)));
    for (double& fit : fits.col(chain)) {
      move(particle, sweeps_a_look);
      fit = families_.fit(particle);
    }
  }
  fits = fits.isNaN().select(-HUGE_VAL, fits);
  Eigen::Index best = 0;
  const double top = fits.colwise().mean().maxCoeff(&best);
  const double wander = std::sqrt((fits.col(best) - top).square().mean());
  std::vector<Particle> kept;
  for (Eigen::Index chain = 0; chain < fits.cols(); ++chain) {
    if (chain == best || fits.col(chain).maxCoeff() > top - negligible - 3 * wander) {
      kept.push_back(std::move(chains[chain]));
    }
  }
  return kept;
}

std::vector<Particle> MarkovChain::from_scratch() {
  constexpr std::size_t particles_a_chain = 16;
  const LearningOptions& options = target_.model->options;
  std::vector<Particle> chains = settled_chains(options.particles / particles_a_chain);
  std::vector<Particle> particles;
  while (particles.size() < options.particles) {
    Particle& chain = chains[particles.size() % chains.size()];
    move(chain, options.refit * 2 + 1);
    particles.push_back(chain);
  }
  return particles;
}

}  // namespace sonde
