#include "sonde/models/acygp/settled_laws.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace sonde {
namespace {

std::vector<Wave> read_waves(const Options& attribute, std::size_t inputs) {
  std::vector<Wave> waves;
  double shares = 0;
  for (const Options& wave : attribute.tables("wave")) {
    waves.push_back({.share = wave.number("share"),
                     .stretch = wave.number("stretch"),
                     .frequencies = wave.numbers("frequency")});
    if (waves.back().frequencies.size() != inputs) {
      wave.fail("frequency", "'frequency' must be a list with a number for each input");
    }
    shares += waves.back().share;
  }
  for (Wave& wave : waves) {
    wave.share /= shares;
    if (!std::isfinite(shares) || shares == 0) {
      attribute.fail("wave", "the shares of the waves must add up to a number above 0");
    }
  }
  return waves;
}

/// Sets the weights that a rule fixes. Each label but the first has a row or a column.
void fix_weights(const EdgeRule& rule, Eigen::MatrixXd& weights) {
  const auto about = [](std::optional<std::size_t> label, Eigen::Index at) {
    return !label || *label == static_cast<std::size_t>(at) + 1;
  };
  for (Eigen::Index row = 0; row < weights.rows(); ++row) {
    for (Eigen::Index column = 0; column < weights.cols(); ++column) {
      if (about(rule.to_label, row) && about(rule.from_label, column)) {
        weights(row, column) = rule.least;
      }
    }
  }
}

std::optional<std::vector<ParentWeights>> settled_parents(const ModelSpec& spec,
                                                          std::size_t child) {
  std::map<std::size_t, Eigen::MatrixXd> by_parent;
  for (const EdgeRule& rule : spec.edges) {
    if (rule.to != child || rule.presence == EdgeRule::Presence::forbidden) {
      continue;
    }
    if (rule.presence == EdgeRule::Presence::learned || rule.least != rule.most ||
        rule.from_label == 0 || rule.to_label == 0) {
      return std::nullopt;
    }
    const Eigen::MatrixXd open = Eigen::MatrixXd::Constant(
        static_cast<Eigen::Index>(spec.attributes[child].latents()),
        static_cast<Eigen::Index>(spec.attributes[rule.from].terms()), std::nan(""));
    fix_weights(rule, by_parent.try_emplace(rule.from, open).first->second);
  }
  std::vector<ParentWeights> parents;
  for (const auto& [parent, weights] : by_parent) {
    if (weights.hasNaN()) {
      return std::nullopt;
    }
    parents.push_back({.parent = parent, .weights = weights});
  }
  return parents;
}

std::optional<AttributeLaw> settled_law(const Options& attribute, const ModelSpec& spec,
                                        std::size_t child) {
  const AttributeSpec& given = spec.attributes[child];
  const auto parents = settled_parents(spec, child);
  if (!given.mean || !given.sd || !given.scatter || given.lengths.empty() || !parents ||
      (given.kernel == KernelKind::rational_quadratic && !given.shape) ||
      (given.kernel == KernelKind::spectral_mixture && !attribute.has("wave"))) {
    return std::nullopt;
  }
  AttributeLaw law{
      .mean = Eigen::VectorXd::Constant(static_cast<Eigen::Index>(given.latents()), *given.mean),
      .sd = *given.sd,
      .kernel = {.kind = given.kernel,
                 .lengths = given.lengths,
                 .shape = given.shape.value_or(1),
                 .waves = read_waves(attribute, spec.inputs.size())},
      .scatter = *given.scatter,
      .parents = *parents};
  std::ranges::copy(attribute.numbers("mean"), law.mean.data());
  return law;
}

void refuse_what_needs_laws(const Options& attribute) {
  const std::vector<double> means = attribute.numbers("mean");
  if (std::ranges::adjacent_find(means, std::not_equal_to{}) != means.end()) {
    attribute.fail("mean", "labels may differ in mean only in a model with nothing left to learn");
  }
  if (attribute.has("wave")) {
    attribute.fail("wave", "waves may be listed only in a model with nothing left to learn");
  }
}

}  // namespace

std::optional<Laws> settled_laws(const Options& options, const ModelSpec& spec) {
  const std::vector<Options> described = options.tables("attribute");
  Laws laws(spec.attributes.size());
  auto open = std::ranges::count(spec.attributes, false, &AttributeSpec::known);
  for (const Options& attribute : described) {
    const auto child = static_cast<std::size_t>(
        std::ranges::find(spec.attributes, attribute.text("name"), &AttributeSpec::name) -
        spec.attributes.begin());
    if (auto law = settled_law(attribute, spec, child)) {
      laws[child] = std::move(*law);
      --open;
    }
  }
  if (open == 0) {
    return laws;
  }
  std::ranges::for_each(described, refuse_what_needs_laws);
  return std::nullopt;
}

}  // namespace sonde
