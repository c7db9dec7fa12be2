#include "sonde/sim/world/site_values.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace sonde {
namespace {

constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

void for_each_value(const Domain& domain, const auto& visit) {
  for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
    for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
      visit(Attribute{attribute}, Site{site});
    }
  }
}

/// All that the belief lists, or few enough that a bank which keeps its columns stays small.
Enumeration worlds_to_sum(const Belief& belief, Key key) {
  constexpr std::size_t most_values = std::size_t{1} << 24;
  const Domain& domain = *belief.domain();
  const std::size_t values =
      std::max<std::size_t>(domain.attributes.size() * domain.sites.size(), 1);
  const std::size_t worlds = std::clamp<std::size_t>(most_values / values, 64, 1024);
  const Enumeration* all = belief.enumeration();
  return all != nullptr && all->bank->size() <= std::max(worlds, 4 * most_values / values)
             ? *all
             : Enumeration{belief.draw(worlds, key), Cell(worlds)};
}

void add_normal(const Belief& belief, Attribute attribute, Marginals& marginals) {
  const std::span<const double> means = belief.gaussian()->means(attribute);
  std::vector<double> variances(means.size());
  belief.gaussian()->variances(attribute, variances);
  for (std::uint32_t site = 0; site < means.size(); ++site) {
    const double variance = belief.certain(attribute, Site{site}) ? 0 : variances[site];
    marginals.means.push_back(static_cast<float>(means[site]));
    marginals.sds.push_back(static_cast<float>(std::sqrt(std::max(variance, 0.0))));
  }
}

/// The mean and the sd, as in Marginals.
std::pair<double, double> marginal_in(const Enumeration& some, double mass, const Domain& domain,
                                      Attribute attribute, Site site) {
  if (domain.type(attribute) == ValueType::binary) {
    return {some.cell.mass(some.bank->bits(attribute, site)) / mass, no_value};
  }
  const Reals values = some.bank->reals(attribute, site);
  if (const std::size_t labels = domain.labels(attribute).size(); labels > 0) {
    std::vector<double> weights(labels);
    some.cell.for_each([&](std::size_t world, double weight) {
      weights[static_cast<std::size_t>(values[world])] += weight;
    });
    const auto likeliest = std::ranges::max_element(weights);
    return {static_cast<double>(likeliest - weights.begin()), 1 - *likeliest / mass};
  }
  const auto average = [&](const auto& function) {
    double sum = 0;
    some.cell.for_each(
        [&](std::size_t world, double weight) { sum += weight * function(values[world]); });
    return sum / mass;
  };
  const double mean = average(std::identity());
  return {mean, std::sqrt(average([&](double value) { return (value - mean) * (value - mean); }))};
}

}  // namespace

Marginals marginals_of(const Belief& belief, Key key) {
  const Domain& domain = *belief.domain();
  std::optional<Enumeration> some;
  Marginals marginals;
  for (std::uint32_t at = 0; at < domain.attributes.size(); ++at) {
    const Attribute attribute{at};
    const bool real = domain.type(attribute) == ValueType::real;
    if (real && belief.gaussian() != nullptr) {
      add_normal(belief, attribute, marginals);
      continue;
    }
    if (!some) {
      some = worlds_to_sum(belief, key);
    }
    const double mass = some->cell.mass();
    for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
      const auto [mean, sd] = marginal_in(*some, mass, domain, attribute, Site{site});
      marginals.means.push_back(static_cast<float>(mean));
      marginals.sds.push_back(
          real && belief.certain(attribute, Site{site}) ? 0 : static_cast<float>(sd));
    }
  }
  return marginals;
}

std::vector<float> first_world(const Bank& bank, const Domain& domain,
                               std::span<const Probe> gaps) {
  std::vector<float> values;
  for_each_value(domain, [&](Attribute attribute, Site site) {
    values.push_back(static_cast<float>(bank.value({attribute, site}, 0)));
  });
  for (const Probe& gap : gaps) {
    values[index(gap.attribute) * domain.sites.size() + index(gap.site)] = no_value;
  }
  return values;
}

}  // namespace sonde
