#include "sonde/models/acygp/belief/learning/chain.h"

#include <algorithm>
#include <cmath>

namespace sonde {
namespace {

constexpr std::size_t particles_a_chain = 16;
constexpr Eigen::Index looks_at_a_chain = 8;

std::size_t sweeps_a_look(const SamplingTarget& target) {
  return target.model->options.refit * 2 + 1;
}

std::size_t looks_to_settle(const SamplingTarget& target) {
  return static_cast<std::size_t>(std::min<Eigen::Index>(4 + target.evidence.rows() / 2, 24));
}

}  // namespace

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
  constexpr double negligible = 10;  // In log density.
  std::vector<Particle> chains;
  Eigen::ArrayXXd fits(looks_at_a_chain, count);
  for (Eigen::Index chain = 0; chain < fits.cols(); ++chain) {
    Particle& particle = chains.emplace_back(target_.priors->draw(lineage_, random_));
    rows_.extend(particle);
    families_.start(particle);
    move(particle, sweeps_a_look(target_) * looks_to_settle(target_));
    for (double& fit : fits.col(chain)) {
      move(particle, sweeps_a_look(target_));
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

double MarkovChain::sweeps_from_scratch(const SamplingTarget& target) {
  const auto looks = static_cast<double>(looks_to_settle(target) + looks_at_a_chain);
  return static_cast<double>(sweeps_a_look(target)) * (1 + looks / particles_a_chain);
}

std::vector<Particle> MarkovChain::from_scratch(std::size_t count) {
  std::vector<Particle> chains = settled_chains(count / particles_a_chain);
  std::vector<Particle> particles;
  while (particles.size() < count) {
    Particle& chain = chains[particles.size() % chains.size()];
    move(chain, sweeps_a_look(target_));
    particles.push_back(chain);
  }
  return particles;
}

}  // namespace sonde
