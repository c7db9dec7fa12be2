#include "sonde/models/acygp/belief/learning/family_moves.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sonde {
namespace {

using Eigen::Index;

Eigen::VectorXd usual_terms(const SamplingTarget& target) {
  const LearningModel& model = *target.model;
  const EvidenceTable& evidence = target.evidence;
  Eigen::VectorXd means(model.all_terms());
  for (std::size_t attribute = 0; attribute < model.attributes(); ++attribute) {
    const ValueLaw law(model.attribute(attribute), 0);
    const bool known = model.attribute(attribute).known;
    auto own = means.segment(model.first_term(attribute), model.terms(attribute));
    own.setConstant(target.priors->scale(attribute).centre);
    double count = 0;
    for (Index row = 0; row < evidence.rows(); ++row) {
      if (known || has_member(evidence.read(row), attribute)) {
        const double value = known ? model.setting->column(attribute)[evidence.points()[row]]
                                   : evidence.cell(row, attribute).value;
        ++count;
        for (Index term = 0; term < own.size(); ++term) {
          own[term] += (law.term(value, term) - own[term]) / count;
        }
      }
    }
  }
  return means;
}

/// Any member of a set that is not empty.
std::size_t pick(AttributeSet set, RandomStream& random) {
  Members members{set};
  for (std::size_t skipped = random.below(size_of(set)); skipped > 0; --skipped) {
    ++members;
  }
  return *members;
}

}  // namespace

FamilyMoves::FamilyMoves(const SamplingTarget& target, Lineage& lineage, RandomStream& random)
    : target_(target),
      model_(*target.model),
      priors_(*target.priors),
      lineage_(lineage),
      random_(random),
      density_(target),
      usual_terms_(usual_terms(target)),
      log_least_stride_(-std::log1p(static_cast<double>(target.evidence.rows()) / 4) / 2),
      coordinates_(model_.attributes()),
      saved_families_(model_.attributes()),
      saved_coordinates_(model_.attributes()) {}

AttributeSet FamilyMoves::below(std::size_t attribute) const {
  return holding_ ? ~AttributeSet{0} : lineage_.descendants(attribute);
}

// A change passes from a parent to its children only through values that follow it.
void FamilyMoves::watch(Particle& particle, AttributeSet attributes) {
  watched_ = attributes;
  AttributeSet followed = 0;
  for (const std::size_t attribute : lineage_.order()) {
    if (has_member(attributes, attribute) || (particle[attribute].parents & followed) != 0) {
      watched_ |= set_of(attribute);
      followed |= density_.has_followers(attribute, below(attribute)) ? set_of(attribute) : 0;
      density_.locate(particle, attribute, below(attribute), coordinates_[attribute]);
    }
  }
}

void FamilyMoves::save(const Particle& particle) {
  for (const std::size_t attribute : Members{watched_}) {
    saved_families_[attribute] = particle[attribute];
    saved_coordinates_[attribute] = coordinates_[attribute];
  }
}

void FamilyMoves::restore(Particle& particle) {
  for (const std::size_t attribute : Members{watched_}) {
    std::swap(saved_families_[attribute], particle[attribute]);
    std::swap(saved_coordinates_[attribute], coordinates_[attribute]);
  }
}

// Returns how far the log density has risen since save().
double FamilyMoves::settle(Particle& particle) {
  double rise = 0;
  for (const std::size_t attribute : lineage_.order()) {
    if (has_member(watched_, attribute)) {
      density_.settle(particle, attribute, below(attribute), coordinates_[attribute]);
      rise += coordinates_[attribute].log_density - saved_coordinates_[attribute].log_density;
    }
  }
  return rise;
}

// The Metropolis-Hastings rule. `log_ratio` is the part that the families' densities leave out.
void FamilyMoves::decide(Particle& particle, double log_ratio) {
  const bool accepted =
      std::isfinite(log_ratio) && random_.uniform() < std::exp(settle(particle) + log_ratio);
  if (!accepted) {
    restore(particle);
  }
}

// A random step, which suits anything from one reading to as many as there are rows.
double FamilyMoves::stride() {
  const double size = std::exp(log_least_stride_ * random_.uniform());
  return size * random_.normal();
}

// About as far as one reading leaves a latent value in doubt.
double FamilyMoves::latent_unit(std::size_t attribute, const FamilyGuess& family) const {
  const double doubt = std::sqrt(family.sd * family.sd + family.scatter * family.scatter +
                                 target_.stand_in(attribute).least_variance);
  return model_.labelled(attribute) ? priors_.mean_sd(attribute)
                                    : std::min(1.5 * doubt, priors_.mean_sd(attribute));
}

// Shifts the mean so that the change of an edge's weights since save() leaves the usual row alone.
void FamilyMoves::keep_level(std::size_t parent, std::size_t child, FamilyGuess& family) const {
  const Index first = model_.first_term(parent);
  for (Index term = first; !model_.attribute(child).mean && term < first + model_.terms(parent);
       ++term) {
    family.mean -=
        usual_terms_[term] * (family.weights.row(term) - saved_families_[child].weights.row(term));
  }
}

// Removes an edge, or adds one with weights from their prior. Returns the log prior odds of that.
double FamilyMoves::toggle(std::size_t parent, std::size_t child, FamilyGuess& family) {
  family.parents ^= set_of(parent);
  const bool added = has_member(family.parents, parent);
  if (added) {
    priors_.draw_weights(parent, child, family, random_);
  } else {
    family.weights.middleRows(model_.first_term(parent), model_.terms(parent)).setZero();
  }
  keep_level(parent, child, family);
  return (added ? 1 : -1) * priors_.edge_log_odds(child);
}

void FamilyMoves::draw_noise(std::size_t attribute, const FamilyGuess& family,
                             FamilyCoordinates& at) {
  at.noise.resizeLike(family.field);
  std::generate_n(at.noise.data(), at.noise.size(), [&] { return random_.normal(); });
  density_.project(attribute, family.kernel, at);
  at.strays.setZero(family.field.rows());
  if (model_.normal(attribute) && density_.has_followers(attribute, below(attribute))) {
    std::generate(at.strays.begin(), at.strays.end(), [&] { return random_.normal(); });
  }
}

// Elliptical slice sampling (Murray, Adams and MacKay, 2010).
void FamilyMoves::move_process(Particle& particle, std::size_t attribute) {
  constexpr int most_tries = 24;
  constexpr double turn = 2 * std::numbers::pi;
  save(particle);
  draw_noise(attribute, particle[attribute], fresh_);
  const FamilyCoordinates& old = saved_coordinates_[attribute];
  FamilyCoordinates& at = coordinates_[attribute];
  const double threshold = std::log(random_.uniform());
  double angle = turn * random_.uniform();
  double least = angle - turn;
  double most = angle;
  for (int tries = 0; tries < most_tries; ++tries) {
    const double kept = std::cos(angle);
    const double taken = std::sin(angle);
    at.noise = kept * old.noise + taken * fresh_.noise;
    at.field = kept * old.field + taken * fresh_.field;
    if (target_.stand_in(attribute).any) {
      at.along = kept * old.along + taken * fresh_.along;
    }
    if (watched_ != set_of(attribute) && model_.normal(attribute)) {
      at.strays = kept * old.strays + taken * fresh_.strays;
    }
    if (settle(particle) > threshold) {
      return;
    }
    (angle < 0 ? least : most) = angle;
    angle = std::lerp(least, most, random_.uniform());
  }
  restore(particle);
}

void FamilyMoves::move_mean(Particle& particle, std::size_t attribute) {
  if (!model_.attribute(attribute).mean) {
    save(particle);
    FamilyGuess& family = particle[attribute];
    const double unit = latent_unit(attribute, family) / std::sqrt(family.mean.size());
    for (double& mean : family.mean) {
      mean += 1.5 * unit * stride();
    }
    decide(particle);
  }
}

void FamilyMoves::move_spreads(Particle& particle, std::size_t attribute) {
  const AttributeSpec& given = model_.attribute(attribute);
  const bool scatter_open = !given.scatter && !model_.labelled(attribute);
  if (!given.sd || scatter_open) {
    save(particle);
    particle[attribute].sd *= given.sd ? 1 : std::exp(stride());
    particle[attribute].scatter *= scatter_open ? std::exp(stride()) : 1;
    decide(particle, priors_.spreads_log_density(attribute, particle[attribute]) -
                         priors_.spreads_log_density(attribute, saved_families_[attribute]));
  }
}

void FamilyMoves::move_kernel(Particle& particle, std::size_t attribute) {
  const auto size = static_cast<double>(model_.menu(attribute).size());
  const double step = size / 3 * stride();
  const double kernel =
      static_cast<double>(particle[attribute].kernel) + std::round(step + std::copysign(0.5, step));
  if (kernel >= 0 && kernel < size) {
    save(particle);
    particle[attribute].kernel = static_cast<std::size_t>(kernel);
    density_.project(attribute, particle[attribute].kernel, coordinates_[attribute]);
    decide(particle);
  }
}

void FamilyMoves::move_weights(Particle& particle, std::size_t parent, std::size_t child) {
  const WeightRules& rules = model_.rules(parent, child);
  const auto open = static_cast<double>((rules.least < rules.most).count());
  if (open == 0) {
    return;
  }
  save(particle);
  FamilyGuess& family = particle[child];
  const double before = priors_.weights_log_density(parent, child, family);
  const double unit = latent_unit(child, family) / priors_.scale(parent).spread / std::sqrt(open);
  for (Index latent = 0; latent < rules.least.cols(); ++latent) {
    for (Index term = 0; term < rules.least.rows(); ++term) {
      const double room = rules.most(term, latent) - rules.least(term, latent);
      family.weights(model_.first_term(parent) + term, latent) += std::min(unit, room) * stride();
    }
  }
  keep_level(parent, child, family);
  decide(particle, priors_.weights_log_density(parent, child, family) - before);
}

// An attribute's descendants do not depend on its parents, so neither does what is integrated out.
void FamilyMoves::move_edges(Particle& particle, std::size_t child) {
  const Constraints& constraints = model_.constraints;
  const AttributeSet before = particle[child].parents;
  for (const std::size_t parent :
       Members{constraints.optional(child) & ~lineage_.descendants(child)}) {
    if (constraints.allows(child, particle[child].parents ^ set_of(parent))) {
      save(particle);
      decide(particle, toggle(parent, child, particle[child]));
    }
  }
  if (particle[child].parents != before) {
    lineage_.trace(particle);
  }
}

// A strong link would hardly ever be removed, to come back the other way round.
void FamilyMoves::turn_edge(Particle& particle) {
  const Constraints& constraints = model_.constraints;
  const std::size_t child = pick(constraints.modelled(), random_);
  if (constraints.optional(child) == 0) {
    return;
  }
  const std::size_t one = pick(constraints.optional(child), random_);
  const bool forward = has_member(particle[child].parents, one);
  if (!has_member(constraints.optional(one), child) ||
      forward == has_member(particle[one].parents, child) ||
      !constraints.allows(child, particle[child].parents ^ set_of(one)) ||
      !constraints.allows(one, particle[one].parents ^ set_of(child))) {
    return;
  }
  holding_ = true;
  watch(particle, set_of(one) | set_of(child));
  save(particle);
  double log_odds = toggle(one, child, particle[child]);
  log_odds += toggle(child, one, particle[one]);
  lineage_.trace(particle);
  if (lineage_.acyclic()) {
    decide(particle, log_odds);
  } else {
    restore(particle);
  }
  lineage_.trace(particle);
  holding_ = false;
}

void FamilyMoves::sweep(Particle& particle) {
  const AttributeSet modelled = model_.constraints.modelled();
  for (const std::size_t attribute : Members{modelled}) {
    watch(particle, set_of(attribute));
    move_process(particle, attribute);
    move_mean(particle, attribute);
    move_spreads(particle, attribute);
    move_kernel(particle, attribute);
    move_edges(particle, attribute);
    for (const std::size_t parent : Members{particle[attribute].parents}) {
      move_weights(particle, parent, attribute);
    }
    for (const std::size_t each : lineage_.order()) {
      if (each == attribute || has_member(lineage_.descendants(attribute), each)) {
        density_.refresh(particle, each, below(each), random_);
      }
    }
  }
  for (std::size_t tries = 1; tries < size_of(modelled); ++tries) {
    turn_edge(particle);
  }
}

void FamilyMoves::start(Particle& particle) {
  const EvidenceTable& evidence = target_.evidence;
  for (const std::size_t attribute : lineage_.order()) {
    if (!has_member(model_.constraints.modelled(), attribute)) {
      continue;
    }
    FamilyGuess& family = particle[attribute];
    const ValueLaw law = target_.law(attribute, family);
    FamilyCoordinates& at = coordinates_[attribute];
    for (Index row = 0; row < evidence.rows(); ++row) {
      if (const PooledReadings& cell = evidence.cell(row, attribute); cell.any()) {
        const std::vector<double> latents(law.latents(), law.link(cell.value));
        family.values[row] = SamplingTarget::draw_value(law, cell, latents, random_);
      }
    }
    draw_noise(attribute, family, at);
    density_.settle(particle, attribute, 0, at);
    density_.refresh(particle, attribute, 0, random_);
  }
}

double FamilyMoves::fit(const Particle& particle) {
  Particle copy = particle;
  double sum = 0;
  for (const std::size_t attribute : Members{model_.constraints.modelled()}) {
    density_.locate(copy, attribute, 0, fresh_);
    sum += fresh_.log_density;
  }
  return sum;
}

}  // namespace sonde
