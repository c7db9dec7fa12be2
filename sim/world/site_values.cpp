#include "sonde/sim/world/site_values.h"

#include <algorithm>
#include <cmath>
#include <limits>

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

/// Few enough that a bank which keeps its columns stays small.
std::size_t worlds_to_draw(const Domain& domain) {
  const std::size_t values = domain.attributes.size() * domain.sites.size();
  return std::clamp<std::size_t>((1U << 24) / std::max<std::size_t>(values, 1), 64, 1024);
}

}  // namespace

Marginals marginals_of(const Belief& belief, Key key) {
  const Domain& domain = *belief.domain();
  const std::size_t worlds = worlds_to_draw(domain);
  const Enumeration some = belief.enumeration() != nullptr
                               ? *belief.enumeration()
                               : Enumeration{belief.draw(worlds, key), Cell(worlds)};
  const double mass = some.cell.mass();
  Marginals marginals;
  for_each_value(domain, [&](Attribute attribute, Site site) {
    if (domain.type(attribute) == ValueType::binary) {
      marginals.means.push_back(
          static_cast<float>(some.cell.mass(some.bank->bits(attribute, site)) / mass));
      marginals.sds.push_back(no_value);
      return;
    }
    const Reals values = some.bank->reals(attribute, site);
    if (const std::size_t labels = domain.labels(attribute).size(); labels > 0) {
      std::vector<double> weights(labels);
      some.cell.for_each([&](std::size_t world, double weight) {
        weights[static_cast<std::size_t>(values[world])] += weight;
      });
      const auto likeliest = std::ranges::max_element(weights);
      marginals.means.push_back(static_cast<float>(likeliest - weights.begin()));
      marginals.sds.push_back(static_cast<float>(1 - *likeliest / mass));
      return;
    }
    const auto average = [&](const auto& function) {
      double sum = 0;
      some.cell.for_each(
          [&](std::size_t world, double weight) { sum += weight * function(values[world]); });
      return sum / mass;
    };
    const double mean = belief.gaussian() != nullptr
                            ? belief.gaussian()->means(attribute)[index(site)]
                            : average(std::identity());
    const double variance = average([&](double value) { return (value - mean) * (value - mean); });
    marginals.means.push_back(static_cast<float>(mean));
    marginals.sds.push_back(
        belief.certain(attribute, site) ? 0 : static_cast<float>(std::sqrt(variance)));
  });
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
