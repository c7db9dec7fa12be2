#include "sonde/models/acygp/belief/learning/priors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sonde {
namespace {

using Eigen::Index;
using Bell = Priors::Bell;

// The logarithm of an sd or a scatter, over its usual size. A few readings often miss a field's
// extremes, so it is probably ample; but it may be far smaller, which enough readings will show.
constexpr Bell ample_spread{0, 0.4};
constexpr Bell any_spread{-1.5, 1.5};
constexpr double chance_of_ample = 0.85;

double draw_spread(double doubt, RandomStream& random) {
  const Bell bell = random.uniform() < chance_of_ample ? ample_spread : any_spread;
  return std::exp(bell.widened(doubt).draw(random));
}

double spread_log_density(double spread, double doubt) {
  const auto density = [&](const Bell& bell) {
    return std::exp(bell.log_density(std::log(spread))) / bell.sd;
  };
  return std::log(chance_of_ample * density(ample_spread.widened(doubt)) +
                  (1 - chance_of_ample) * density(any_spread.widened(doubt)));
}

/// A normal number with mean 0, given that it lies within limits that come within `sd` of 0.
double draw_within(double least, double most, double sd, RandomStream& random) {
  while (least < most) {
    if (most - least < sd) {
      const double value = std::lerp(least, most, random.uniform());
      if (random.uniform() < std::exp(-value * value / (2 * sd * sd))) {
        return value;
      }
    } else if (const double value = sd * random.normal(); value >= least && value <= most) {
      return value;
    }
  }
  return least;
}

}  // namespace

double Priors::Bell::log_density(double value) const {
  const double z = (value - mean) / sd;
  return -z * z / 2;
}

Priors::Priors(const LearningModel& model, const EvidenceTable& evidence) : model_(model) {
  for (std::size_t attribute = 0; attribute < model.attributes(); ++attribute) {
    scales_.push_back(rough_scale(model, evidence, attribute));
    own_.push_back(own_prior(attribute));
  }
}

Priors::Own Priors::own_prior(std::size_t attribute) const {
  const auto [centre, spread, doubt] = scales_[attribute];
  Own scaled{.level = {centre, 3 * spread * std::exp(doubt)},
             .sd = 1.2 * spread,
             .scatter = 1.2 * spread,
             .effect = 2 * spread};
  switch (model_.attribute(attribute).type) {
    case AttributeType::normal:
      return scaled;
    case AttributeType::positive:
    case AttributeType::count: {
      const Own usual{.level = {centre, 1.5}, .sd = 0.7, .scatter = 0.7, .effect = 1};
      scaled.scatter = std::min(scaled.scatter, usual.scatter);  // More would pile values up at 0.
      return model_.setting->rough_range(attribute) ? scaled : usual;
    }
    case AttributeType::fraction:
      return {.level = {0, 3}, .sd = 1, .scatter = 1.2, .effect = 1.5};
    default:
      return {.level = {0, 2}, .sd = 1.5, .effect = 2.5};
  }
}

bool Priors::suit(const EvidenceTable& evidence) const {
  for (const std::size_t attribute : Members{model_.constraints.modelled()}) {
    const RoughScale& was = scales_[attribute];
    const RoughScale now = rough_scale(model_, evidence, attribute);
    if (now.spread > 2 * was.spread || was.spread > 2 * now.spread ||
        std::abs(now.centre - was.centre) > was.spread) {
      return false;
    }
  }
  return true;
}

double Priors::usual_scatter(std::size_t attribute) const {
  return model_.attribute(attribute).scatter.value_or(own_[attribute].scatter / 2);
}

// So an attribute is as likely to have any one of these parents as to have none.
double Priors::edge_log_odds(std::size_t child) const {
  return -std::log(static_cast<double>(size_of(model_.constraints.optional(child))));
}

AttributeSet Priors::draw_parents(std::size_t child, RandomStream& random) const {
  const Constraints& constraints = model_.constraints;
  const double chance = 1 / static_cast<double>(1 + size_of(constraints.optional(child)));
  AttributeSet parents = 0;
  do {
    parents = constraints.required()[child];
    for (const std::size_t parent : Members{constraints.optional(child)}) {
      parents |= random.uniform() < chance ? set_of(parent) : 0;
    }
  } while (!constraints.allows(child, parents));
  return parents;
}

Particle Priors::draw(Lineage& lineage, RandomStream& random) const {
  Particle particle(model_.attributes());
  const Members modelled{model_.constraints.modelled()};
  do {
    for (const std::size_t child : modelled) {
      particle[child].parents = draw_parents(child, random);
    }
    lineage.trace(particle);
  } while (!lineage.acyclic());
  for (const std::size_t attribute : modelled) {
    draw_numbers(attribute, particle[attribute], random);
  }
  return particle;
}

void Priors::draw_numbers(std::size_t attribute, FamilyGuess& family, RandomStream& random) const {
  const AttributeSpec& given = model_.attribute(attribute);
  const Own& own = own_[attribute];
  const double doubt = scales_[attribute].doubt;
  family.kernel = random.below(model_.menu(attribute).size());
  family.sd = given.sd ? *given.sd : own.sd * draw_spread(doubt, random);
  if (!model_.labelled(attribute)) {
    family.scatter = given.scatter ? *given.scatter : own.scatter * draw_spread(doubt, random);
  }
  const Index latents = model_.terms(attribute);
  family.field.resize(0, latents);
  family.weights.setZero(model_.all_terms(), latents);
  for (const std::size_t parent : Members{family.parents}) {
    draw_weights(parent, attribute, family, random);
  }
  family.mean.resize(latents);
  const std::optional<Laws>& laws = model_.setting->laws;
  for (Index latent = 0; latent < latents; ++latent) {
    family.mean[latent] = laws         ? (*laws)[attribute].mean[latent]
                          : given.mean ? *given.mean
                                       : own.level.draw(random) - added_at_centres(family, latent);
  }
}

// An expert who keeps a weight far from 0 also says that it is of that size.
double Priors::weight_sd(std::size_t parent, std::size_t child, Index term, Index latent) const {
  const WeightRules& rules = model_.rules(parent, child);
  return std::max({own_[child].effect / (2 * scales_[parent].spread), rules.least(term, latent),
                   -rules.most(term, latent)});
}

void Priors::draw_weights(std::size_t parent, std::size_t child, FamilyGuess& family,
                          RandomStream& random) const {
  constexpr int most_tries = 100'000;
  const WeightRules& rules = model_.rules(parent, child);
  auto weights = family.weights.middleRows(model_.first_term(parent), model_.terms(parent));
  for (Index term = 0, tries = 0; term < weights.rows();
       term += rules.allow(weights, term) ? 1 : 0) {
    if (++tries > most_tries) {
      throw InputError(model_.attribute(child).where,
                       fmt::format("the rules for the edge {} -> {} leave it no weights",
                                   model_.attribute(parent).name, model_.attribute(child).name));
    }
    for (Index latent = 0; latent < weights.cols(); ++latent) {
      weights(term, latent) = draw_within(rules.least(term, latent), rules.most(term, latent),
                                          weight_sd(parent, child, term, latent), random);
    }
  }
}

double Priors::added_at_centres(const FamilyGuess& family, Index latent) const {
  double sum = 0;
  for (const std::size_t parent : Members{family.parents}) {
    sum += scales_[parent].centre * family.weights(model_.first_term(parent), latent);
  }
  return sum;
}

double Priors::mean_log_density(std::size_t attribute, const FamilyGuess& family) const {
  double sum = 0;
  for (Index latent = 0; !model_.attribute(attribute).mean && latent < family.mean.size();
       ++latent) {
    sum +=
        own_[attribute].level.log_density(family.mean[latent] + added_at_centres(family, latent));
  }
  return sum;
}

double Priors::spreads_log_density(std::size_t attribute, const FamilyGuess& family) const {
  const AttributeSpec& given = model_.attribute(attribute);
  const Own& own = own_[attribute];
  const double doubt = scales_[attribute].doubt;
  const bool scatter_open = !given.scatter && !model_.labelled(attribute);
  return (given.sd ? 0 : spread_log_density(family.sd / own.sd, doubt)) +
         (scatter_open ? spread_log_density(family.scatter / own.scatter, doubt) : 0);
}

double Priors::weights_log_density(std::size_t parent, std::size_t child,
                                   const FamilyGuess& family) const {
  const auto weights = family.weights.middleRows(model_.first_term(parent), model_.terms(parent));
  double sum = 0;
  for (Index term = 0; term < weights.rows(); ++term) {
    if (!model_.rules(parent, child).allow(weights, term)) {
      return -std::numeric_limits<double>::infinity();
    }
    for (Index latent = 0; latent < weights.cols(); ++latent) {
      sum += Bell{0, weight_sd(parent, child, term, latent)}.log_density(weights(term, latent));
    }
  }
  return sum;
}

}  // namespace sonde
