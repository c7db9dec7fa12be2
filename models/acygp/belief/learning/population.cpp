#include "sonde/models/acygp/belief/learning/population.h"

#include <cmath>
#include <numeric>

#include "sonde/core/resample.h"
#include "sonde/models/acygp/belief/learning/chain.h"

namespace sonde {
namespace {

using Particles = std::vector<Particle>;

enum Purpose : std::uint64_t { for_visit, for_moves };

Particles from_prior(const Priors& priors, std::size_t count, RandomStream& random) {
  Lineage lineage;
  Particles particles(count);
  for (Particle& particle : particles) {
    particle = priors.draw(lineage, random);
  }
  return particles;
}

/// The effective number of particles, as a share of them all. NaN if none has any weight.
double evenness(const Eigen::ArrayXd& log_weights) {
  const Eigen::ArrayXd weights = (log_weights - log_weights.maxCoeff()).exp();
  return weights.mean() * weights.mean() / weights.square().mean();
}

void extend_roots(const SamplingTarget& target, const SamplingTarget& before,
                  const Particles& particles) {
  for (const std::size_t attribute : Members{target.model->constraints.modelled()}) {
    for (const Particle& particle : particles) {
      target.extend_root(before, attribute, particle[attribute].kernel);
    }
  }
}

}  // namespace

Population::Population(const std::shared_ptr<const LearningModel>& model) {
  EvidenceTable evidence(model->attributes());
  for (const Reading& reading : model->setting->data) {
    evidence.add(reading, *model);
  }
  auto priors = std::make_shared<Priors>(*model, evidence);
  target_ = std::make_shared<SamplingTarget>(model, std::move(priors), std::move(evidence));
  if (target_->evidence.rows() > 0) {
    rebuild();
  }
}

std::shared_ptr<const Population> Population::after(std::span<const Reading> visit) const {
  const std::shared_ptr<const LearningModel>& model = target_->model;
  EvidenceTable evidence = target_->evidence;
  AttributeSet news = 0;
  std::uint64_t name = 0;
  for (const Reading& reading : visit) {
    if (evidence.add(reading, *model)) {
      news |= set_of(index(reading.probe.attribute));
      name += hash(reading.probe);
    }
  }
  if (news == 0) {
    return nullptr;
  }
  const bool in_scale = target_->priors->suit(evidence);
  auto priors = in_scale ? target_->priors : std::make_shared<Priors>(*model, evidence);
  Population next(std::make_shared<SamplingTarget>(model, std::move(priors), std::move(evidence)),
                  key_.child(scramble(name)));
  if (in_scale || !particles_) {
    next.take_in(*this, visit.front().probe.site, news);
  } else {
    next.rebuild();
  }
  return std::make_shared<Population>(std::move(next));
}

void Population::take_in(const Population& before, Site site, AttributeSet news) {
  constexpr double most_surprise = 6;
  constexpr double least_to_keep = 0.5;
  constexpr double least_to_move = 1.0 / 16;
  const LearningModel& model = *target_->model;
  const std::size_t count = model.options.particles;
  RandomStream random(key_.child(for_visit));
  Particles particles =
      before.particles_ ? *before.particles_ : from_prior(*target_->priors, count, random);
  log_weights_ =
      before.particles_ ? before.log_weights_ : Eigen::ArrayXd::Zero(std::ssize(particles));
  extend_roots(*target_, *before.target_, particles);

  const Eigen::Index row = target_->evidence.row_of(site);
  Lineage lineage;
  RowMoves old_rows(*before.target_, lineage, random);
  RowMoves rows(*target_, lineage, random);
  bool foreseen = false;  // If not, even weights only mean that all are equally wrong.
  for (Eigen::Index i = 0; Particle & particle : particles) {
    double& log_weight = log_weights_[i++];
    lineage.trace(particle);
    AttributeSet affected = news;
    if (row == before.target_->evidence.rows()) {
      rows.extend(particle);
      affected = model.constraints.modelled();
    } else {
      for (const std::size_t attribute : Members{news}) {
        affected |= lineage.descendants(attribute);
      }
      log_weight -= old_rows.log_weight(particle, row, affected);
    }
    log_weight += rows.redraw(particle, row, affected);
    foreseen = foreseen || rows.surprise() < most_surprise;
  }
  log_weights_ = log_weights_.isFinite().select(log_weights_, -HUGE_VAL);

  const double even = evenness(log_weights_);
  if (!foreseen || !(even >= least_to_move)) {
    rebuild();
    return;
  }
  if (even < least_to_keep && model.options.refit > 0) {
    const auto halvings = static_cast<std::size_t>(std::round(-std::log2(even)));
    MarkovChain chain(*target_, key_.child(for_moves));
    Particles moved;
    for (const std::uint32_t pick : resampled(count, random)) {
      chain.move(moved.emplace_back(particles[pick]), model.options.refit * halvings);
    }
    particles = std::move(moved);
    log_weights_.setZero();
  }
  particles_ = std::make_shared<Particles>(std::move(particles));
}

void Population::rebuild() {
  particles_ =
      std::make_shared<Particles>(MarkovChain(*target_, key_.child(for_moves)).from_scratch());
  log_weights_.setZero(std::ssize(*particles_));
}

std::vector<std::uint32_t> Population::resampled(std::size_t count, RandomStream& random) const {
  const Eigen::ArrayXd weights = (log_weights_ - log_weights_.maxCoeff()).exp();
  std::vector<double> cumulative(weights.size());
  std::inclusive_scan(weights.begin(), weights.end(), cumulative.begin());
  return resample(cumulative, count, random);
}

Population::Sample Population::sample(std::size_t count, Key key) const {
  constexpr std::size_t sweeps_for_a_truth = 8;
  RandomStream random(key);
  if (!particles_) {
    std::vector<std::uint32_t> each(count);
    std::iota(each.begin(), each.end(), 0);
    return {std::make_shared<Particles>(from_prior(*target_->priors, count, random)), each};
  }
  std::vector<std::uint32_t> picks = resampled(count, random);
  if (count > 1) {
    return {particles_, std::move(picks)};
  }
  // True worlds are drawn one at a time, and there may be far more of them than particles.
  Particles truth{(*particles_)[picks.front()]};
  MarkovChain(*target_, key.child(for_moves)).move(truth.front(), sweeps_for_a_truth);
  return {std::make_shared<Particles>(std::move(truth)), {0}};
}

}  // namespace sonde
