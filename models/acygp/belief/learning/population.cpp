#include "sonde/models/acygp/belief/learning/population.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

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

/// Each is a run of readings at one site.
std::vector<std::span<const Reading>> visits_among(std::span<const Reading> readings) {
  std::vector<std::span<const Reading>> visits;
  while (!readings.empty()) {
    const auto end = std::ranges::find_if(readings, [&](const Reading& reading) {
      return reading.probe.site != readings.front().probe.site;
    });
    readings = readings.subspan(visits.emplace_back(readings.begin(), end).size());
  }
  return visits;
}

/// For each term it has a part of its own, a likelihood a row, and products with a kernel's root.
/// A binary likelihood is the cheapest, and that of a noisy number that is not normal the dearest.
double work_of_a_sweep(const SamplingTarget& target) {
  const LearningModel& model = *target.model;
  const auto rows = static_cast<double>(target.evidence.rows());
  double work = 0;
  for (const std::size_t at : Members{model.constraints.modelled()}) {
    const bool blurred = !model.normal(at) && model.setting->domain->traits[at].noise.sd > 0;
    const double likelihood = model.attribute(at).type == AttributeType::binary ? 1
                              : blurred                                         ? 20
                                                                                : 4;
    work +=
        static_cast<double>(model.terms(at)) * (likelihood * (4 + rows / 4) + rows * rows / 1024);
  }
  return work;
}

}  // namespace

Population::Population(const std::shared_ptr<const LearningModel>& model)
    : count_(model->options.particles) {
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
  auto next = std::make_shared<Population>(*this);
  const AttributeSet news = next->add(visit);
  if (news == 0) {
    return nullptr;
  }
  if (!next->take_in(*this, visit.front().probe.site, news, HUGE_VAL)) {
    next->rebuild();
  }
  return next;
}

std::shared_ptr<const Population> Population::after_all(std::span<const Reading> readings,
                                                        Key key) const {
  auto next = std::make_shared<Population>(*this);
  next->key_ = key;
  const std::vector<std::span<const Reading>> visits = visits_among(readings);
  std::optional<double> spent = 0;
  for (std::size_t done = 0; done < visits.size(); ++done) {
    const Population before = *next;
    if (const AttributeSet news = next->add(visits[done]); news != 0 && spent) {
      // At the rate so far, the visits that are left must take less than a new start would.
      const double allowed = MarkovChain::sweeps_from_scratch(*next->target_) *
                             static_cast<double>(done + 2) /
                             static_cast<double>(visits.size() - done);
      const std::optional<double> sweeps =
          next->take_in(before, visits[done].front().probe.site, news, allowed - *spent);
      spent = sweeps ? std::optional(*spent + *sweeps) : std::nullopt;
    }
  }
  if (!spent) {
    next->rebuild();
  }
  return next;
}

std::shared_ptr<const Population> Population::afresh(std::size_t count, Key key) const {
  auto fresh = std::make_shared<Population>(*this);
  fresh->key_ = key;
  fresh->count_ = count;
  if (particles_) {
    fresh->rebuild();
  }
  return fresh;
}

std::shared_ptr<const Population> Population::thinned(std::size_t thinning) const {
  auto thin = std::make_shared<Population>(*this);
  thin->count_ /= thinning;
  if (particles_) {
    Particles kept;
    for (std::size_t at = 0; at < thin->count_; ++at) {
      kept.push_back((*particles_)[at * thinning]);
    }
    thin->particles_ = std::make_shared<Particles>(std::move(kept));
    thin->log_weights_ = log_weights_(Eigen::seqN(0, thin->count_, thinning));
  }
  return thin;
}

AttributeSet Population::add(std::span<const Reading> visit) {
  const std::shared_ptr<const LearningModel> model = target_->model;
  EvidenceTable evidence = target_->evidence;
  AttributeSet news = 0;
  std::uint64_t name = 0;
  for (const Reading& reading : visit) {
    if (evidence.add(reading, *model)) {
      news |= set_of(index(reading.probe.attribute));
      name += hash(reading.probe);
    }
  }
  if (news != 0) {
    auto priors = target_->priors->suit(evidence) ? target_->priors
                                                  : std::make_shared<Priors>(*model, evidence);
    target_ = std::make_shared<SamplingTarget>(model, std::move(priors), std::move(evidence));
    key_ = key_.child(scramble(name));
  }
  return news;
}

bool Population::reweigh(const Population& before, Site site, AttributeSet news,
                         Particles& particles, RandomStream& random) {
  constexpr double most_surprise = 6;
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
      affected = target_->model->constraints.modelled();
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
  return foreseen;
}

std::optional<double> Population::take_in(const Population& before, Site site, AttributeSet news,
                                          double most_sweeps) {
  constexpr double least_to_keep = 0.5;
  constexpr double least_to_move = 1.0 / 16;
  constexpr double sweeps_to_reweigh = 0.125;
  if (particles_ && target_->priors != before.target_->priors) {
    return std::nullopt;
  }
  RandomStream random(key_.child(for_visit));
  Particles particles = particles_ ? *particles_ : from_prior(*target_->priors, count_, random);
  if (!particles_) {
    log_weights_.setZero(std::ssize(particles));
  }
  const bool foreseen = reweigh(before, site, news, particles, random);
  const double even = evenness(log_weights_);
  if (!foreseen || !(even >= least_to_move)) {
    return std::nullopt;
  }
  const double halvings = even < least_to_keep ? std::round(-std::log2(even)) : 0;
  const double sweeps = halvings * static_cast<double>(target_->model->options.refit);
  if (sweeps > 0) {
    if (sweeps > most_sweeps) {
      return std::nullopt;
    }
    MarkovChain chain(*target_, key_.child(for_moves));
    Particles moved;
    for (const std::uint32_t pick : resampled(count_, random)) {
      chain.move(moved.emplace_back(particles[pick]), static_cast<std::size_t>(sweeps));
    }
    particles = std::move(moved);
    log_weights_.setZero();
  }
  particles_ = std::make_shared<Particles>(std::move(particles));
  count_work(sweeps + sweeps_to_reweigh);
  return sweeps;
}

void Population::rebuild() {
  particles_ = std::make_shared<Particles>(
      MarkovChain(*target_, key_.child(for_moves)).from_scratch(count_));
  log_weights_.setZero(std::ssize(*particles_));
  count_work(MarkovChain::sweeps_from_scratch(*target_));
}

void Population::count_work(double sweeps) {
  work_ += sweeps * static_cast<double>(count_) * work_of_a_sweep(*target_);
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
