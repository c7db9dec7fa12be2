#include "sonde/models/acygp/belief/learning/priors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace sonde {
namespace {

using Eigen::Index;
using Scale = Priors::Scale;
using Bell = Priors::Bell;

// The logarithm of an sd or a scatter, over its usual size. A few readings often miss a field's
// extremes, so it is probably ample; but it may be far smaller, which enough readings will show.
constexpr Bell ample_spread{0, 0.4};
constexpr Bell any_spread{-1.5, 1.5};
constexpr double chance_of_ample = 0.85;

double draw_spread(RandomStream& random) {
  return std::exp((random.uniform() < chance_of_ample ? ample_spread : any_spread).draw(random));
}

double spread_log_density(double spread) {
  const double log = std::log(spread);
  return std::log(chance_of_ample / ample_spread.sd * std::exp(ample_spread.log_density(log)) +
                  (1 - chance_of_ample) / any_spread.sd * std::exp(any_spread.log_density(log)));
}

/// The mean and the spread of some numbers. If they are all the same, only their size hints at
/// their units.
Scale scale_of(const Eigen::ArrayXd& numbers, std::optional<double> centre, double noise) {
  const double mean = centre.value_or(numbers.size() > 0 ? numbers.mean() : 0);
  const auto freedom = static_cast<double>(std::max<Index>(numbers.size() - (centre ? 0 : 1), 1));
  const double spread = std::sqrt((numbers - mean).square().sum() / freedom);
  if (spread > 1e-12 * std::abs(mean)) {
    return {mean, std::max(spread, noise)};
  }
  const double hint = std::max(std::abs(mean) / 2, 3 * noise);
  return {mean, hint > 0 ? hint : 1};
}

Eigen::ArrayXd numbers_read(const EvidenceTable& evidence, std::size_t attribute) {
  std::vector<double> numbers;
  for (Index row = 0; row < evidence.rows(); ++row) {
    if (has_member(evidence.read(row), attribute)) {
      numbers.push_back(evidence.cell(row, attribute).value);
    }
  }
  return Eigen::Map<Eigen::ArrayXd>(numbers.data(), std::ssize(numbers));
}

std::optional<RoughRange> rough_range_of(const LearningModel& model, std::size_t attribute) {
  const auto found = model.setting->rough_ranges.find(attribute);
  return found == model.setting->rough_ranges.end() ? std::nullopt : std::optional(found->second);
}

/// A field of the usual size then about fills the range, and its level may be anywhere in it.
/// Readings inside the range never put this scale out of date, and those far outside widen it.
Scale scale_within(const RoughRange& range, const Eigen::ArrayXd& numbers) {
  const double centre = std::midpoint(range.low, range.high);
  const double stray = numbers.size() > 0 ? std::sqrt((numbers - centre).square().mean()) : 0;
  return {centre, std::max((range.high - range.low) / 8, stray / 2)};
}

Scale scale_of(const LearningModel& model, const EvidenceTable& evidence, std::size_t attribute) {
  const AttributeSpec& given = model.attribute(attribute);
  if (model.labelled(attribute)) {
    return {0, 0.5};
  }
  if (given.known) {
    return scale_of(model.setting->column(attribute).array(), std::nullopt, 0);
  }
  if (given.type == AttributeType::fraction) {
    return {given.whole / 2, given.whole / 4};
  }
  const Eigen::ArrayXd numbers = numbers_read(evidence, attribute);
  const double noise = model.setting->domain->traits[attribute].noise.sd;
  const std::optional<RoughRange> range = rough_range_of(model, attribute);
  if (given.type == AttributeType::normal && range) {
    return scale_within(*range, numbers);
  }
  if (given.type == AttributeType::normal) {
    // With parents, the mean is no guide to the values.
    const AttributeSet parents = model.constraints.required()[attribute];
    const bool centred = parents == 0 || numbers.size() == 0;
    const Scale read = scale_of(numbers, centred ? given.mean : std::nullopt, noise);
    return {read.centre, given.sd ? std::hypot(*given.sd, given.scatter.value_or(0)) : read.spread};
  }
  constexpr double usual_spread_of_logs = 0.75;
  const auto log_of = [law = ValueLaw(given, 0)](double value) { return law.term(value, 0); };
  const double usual = range ? log_of(std::midpoint(range->low, range->high))
                             : given.mean.value_or(given.type == AttributeType::count ? 1 : 0);
  return {numbers.size() > 0 ? numbers.unaryExpr(log_of).mean() : usual, usual_spread_of_logs};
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
    scales_.push_back(scale_of(model, evidence, attribute));
    own_.push_back(own_prior(attribute));
  }
}

Priors::Own Priors::own_prior(std::size_t attribute) const {
  const auto [centre, spread] = scales_[attribute];
  switch (model_.attribute(attribute).type) {
    case AttributeType::normal:
      return {.level = {centre, 3 * spread},
              .sd = 1.2 * spread,
              .scatter = 1.2 * spread,
              .effect = 2 * spread};
    case AttributeType::positive:
    case AttributeType::count:
      return {.level = {centre, 1.5}, .sd = 0.7, .scatter = 0.7, .effect = 1};
    case AttributeType::fraction:
      return {.level = {0, 3}, .sd = 1, .scatter = 1.2, .effect = 1.5};
    default:
      return {.level = {0, 2}, .sd = 1.5, .effect = 2.5};
  }
}

bool Priors::suit(const EvidenceTable& evidence) const {
  for (const std::size_t attribute : Members{model_.constraints.modelled()}) {
    const Scale& was = scales_[attribute];
    const Scale now = scale_of(model_, evidence, attribute);
    if (now.spread > 2 * was.spread || was.spread > 2 * now.spread ||
        std::abs(now.centre - was.centre) > was.spread) {
      return false;
    }
  }
  return true;
}

bool Priors::has_units(std::size_t attribute, const EvidenceTable& evidence) const {
  const AttributeSpec& given = model_.attribute(attribute);
  if (model_.labelled(attribute) || given.type == AttributeType::fraction ||
      rough_range_of(model_, attribute)) {
    return true;
  }
  const Eigen::ArrayXd numbers = numbers_read(evidence, attribute);
  const bool vary = numbers.size() > 0 && numbers.minCoeff() < numbers.maxCoeff();
  return (given.mean || numbers.size() > 0) && (!model_.normal(attribute) || given.sd || vary);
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
  family.kernel = random.below(model_.menu(attribute).size());
  family.sd = given.sd ? *given.sd : own.sd * draw_spread(random);
  if (!model_.labelled(attribute)) {
    family.scatter = given.scatter ? *given.scatter : own.scatter * draw_spread(random);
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
  const bool scatter_open = !given.scatter && !model_.labelled(attribute);
  return (given.sd ? 0 : spread_log_density(family.sd / own.sd)) +
         (scatter_open ? spread_log_density(family.scatter / own.scatter) : 0);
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
