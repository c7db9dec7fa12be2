#include "sonde/models/acygp/belief/learning/row_moves.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sonde/models/acygp/likelihood/links.h"

namespace sonde {

using Eigen::Index;

void RowMoves::extend(Particle& particle) const {
  const EvidenceTable& evidence = target_.evidence;
  for (std::size_t attribute = 0; attribute < particle.size(); ++attribute) {
    FamilyGuess& family = particle[attribute];
    if (model_.attribute(attribute).known) {
      family.values = model_.setting->column(attribute)(evidence.points());
    } else {
      family.values.conservativeResizeLike(Eigen::VectorXd::Zero(evidence.rows()));
      family.field.conservativeResizeLike(
          Eigen::MatrixXd::Zero(evidence.rows(), family.field.cols()));
    }
  }
}

void RowMoves::foresee(const Particle& particle, Index row, std::size_t attribute) {
  const FamilyGuess& family = particle[attribute];
  offsets_ = family.mean;
  for (const std::size_t parent : Members{family.parents}) {
    model_.add_effect(parent, particle[parent].values.segment<1>(row), family.weights, offsets_);
  }
  const Eigen::VectorXd& precisions = target_.precisions(attribute, family.kernel, row);
  spread_ = 1 / std::sqrt(precisions[row]);
  expected_ =
      family.field.row(row) - precisions.transpose().lazyProduct(family.field) / precisions[row];
}

// Labels are too weak a guide to be worth following.
double RowMoves::guide_variance(const ValueLaw& law, Index row, std::size_t attribute) const {
  return law.labelled()
             ? std::numeric_limits<double>::infinity()
             : target_.stand_in(attribute).variances[row] + law.scatter() * law.scatter();
}

double RowMoves::cell_weight(const FamilyGuess& family, Index row, std::size_t attribute) {
  const ValueLaw law = target_.law(attribute, family);
  latents_ = offsets_ + family.sd * family.field.row(row);
  const PooledReadings& cell = target_.evidence.cell(row, attribute);
  double weight = SamplingTarget::log_likelihood(law, cell, {latents_.data(), law.latents()});
  if (const double variance = guide_variance(law, row, attribute); std::isfinite(variance)) {
    const double guide = target_.stand_in(attribute).targets(row, 0);
    const double gap = guide - offsets_[0] - family.sd * expected_[0];
    const double doubt = variance + std::pow(family.sd * spread_, 2);
    weight += log_normal_density(gap, std::sqrt(doubt)) -
              log_normal_density(guide - latents_[0], std::sqrt(variance));
    surprise_ = std::max(surprise_, gap * gap / (2 * doubt));
  } else if (cell.exact) {  // Its likelihood is a chance, with no units.
    surprise_ = std::max(surprise_, -weight);
  }
  return weight;
}

double RowMoves::redraw(Particle& particle, Index row, AttributeSet attributes) {
  surprise_ = 0;
  double weight = 0;
  for (const std::size_t attribute : lineage_.order()) {
    if (!has_member(attributes, attribute)) {
      continue;
    }
    FamilyGuess& family = particle[attribute];
    const ValueLaw law = target_.law(attribute, family);
    foresee(particle, row, attribute);
    const double doubt = std::pow(family.sd * spread_, 2);
    const double trust = doubt / (doubt + guide_variance(law, row, attribute));
    for (Index latent = 0; latent < offsets_.size(); ++latent) {
      const double guide =
          (target_.stand_in(attribute).targets(row, latent) - offsets_[latent]) / family.sd;
      family.field(row, latent) = expected_[latent] + trust * (guide - expected_[latent]) +
                                  spread_ * std::sqrt(1 - trust) * random_.normal();
    }
    weight += cell_weight(family, row, attribute);
    family.values[row] = SamplingTarget::draw_value(law, target_.evidence.cell(row, attribute),
                                                    {latents_.data(), law.latents()}, random_);
  }
  return weight;
}

double RowMoves::log_weight(const Particle& particle, Index row, AttributeSet attributes) {
  double weight = 0;
  for (const std::size_t attribute : Members{attributes & target_.evidence.read(row)}) {
    foresee(particle, row, attribute);
    weight += cell_weight(particle[attribute], row, attribute);
  }
  return weight;
}

// The log chance of the particle's label and of the cell's readings.
double RowMoves::label_weight(const Particle& particle, Index row, std::size_t attribute) {
  const FamilyGuess& family = particle[attribute];
  const ValueLaw law = target_.law(attribute, family);
  const PooledReadings& cell = target_.evidence.cell(row, attribute);
  foresee(particle, row, attribute);
  latents_ = offsets_ + family.sd * family.field.row(row);
  return ReadingLikelihood(law, family.values[row]).at({latents_.data(), law.latents()}) +
         (cell.any() ? std::log(cell.likelihoods[static_cast<std::size_t>(family.values[row])])
                     : 0);
}

// A value that was read exactly shields its children.
AttributeSet RowMoves::swayed_by(const Particle& particle, Index row, std::size_t attribute) const {
  AttributeSet swayed = 0;
  AttributeSet changing = set_of(attribute);
  for (const std::size_t each : lineage_.order()) {
    if ((particle[each].parents & changing) != 0) {
      swayed |= set_of(each);
      changing |= target_.evidence.cell(row, each).exact ? 0 : set_of(each);
    }
  }
  return swayed;
}

// A label is changed for any other, since a child's reading can call for a very unlikely one.
void RowMoves::revise(Particle& particle, Index row, std::size_t attribute) {
  const AttributeSet below = swayed_by(particle, row, attribute);
  const AttributeSet attributes = below | set_of(attribute);
  saved_.clear();
  for (const std::size_t each : Members{attributes}) {
    const auto field = particle[each].field.row(row);
    saved_.insert(saved_.end(), field.begin(), field.end());
    saved_.push_back(particle[each].values[row]);
  }
  double rise = 0;
  if (model_.labelled(attribute)) {
    const std::size_t others = model_.attribute(attribute).latents();
    double& label = particle[attribute].values[row];
    rise -= label_weight(particle, row, attribute) + log_weight(particle, row, below);
    label = static_cast<double>((static_cast<std::size_t>(label) + 1 + random_.below(others)) %
                                (others + 1));
    rise += label_weight(particle, row, attribute);
    rise += redraw(particle, row, below);
  } else {
    rise -= log_weight(particle, row, attributes);
    rise += redraw(particle, row, attributes);
  }
  if (random_.uniform() < std::exp(rise)) {
    return;
  }
  auto saved = saved_.begin();
  for (const std::size_t each : Members{attributes}) {
    for (double& field : particle[each].field.row(row)) {
      field = *saved++;
    }
    particle[each].values[row] = *saved++;
  }
}

void RowMoves::sweep(Particle& particle) {
  const EvidenceTable& evidence = target_.evidence;
  for (const std::size_t attribute : Members{model_.constraints.modelled()}) {
    for (Index row = 0; row < evidence.rows(); ++row) {
      // FamilyMoves draws the labels and normal values that have no readings below them.
      const bool below = (evidence.read(row) & lineage_.descendants(attribute)) != 0;
      const bool blurred = has_member(evidence.read(row), attribute) &&
                           !model_.labelled(attribute) && !model_.normal(attribute);
      if (!evidence.cell(row, attribute).exact && (below || blurred)) {
        revise(particle, row, attribute);
      }
    }
  }
}

}  // namespace sonde
