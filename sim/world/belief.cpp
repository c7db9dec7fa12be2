#include "sonde/sim/world/belief.h"

#include <fmt/core.h>

namespace sonde {

ImpossibleReading::ImpossibleReading(const Reading& reading, const Domain& domain)
    : std::runtime_error(
          fmt::format("the model, given the readings before it, rules out {} = {} at {} '{}'",
                      domain.attributes[index(reading.probe.attribute)], reading.value.value_or(0),
                      domain.sites.noun(), domain.sites[index(reading.probe.site)])) {}

std::vector<Site> known_sites(const Belief& belief) {
  const Domain& domain = *belief.domain();
  std::vector<Site> known;
  for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
    bool certain = true;
    for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
      certain = certain && belief.certain(Attribute{attribute}, Site{site});
    }
    if (certain) {
      known.push_back(Site{site});
    }
  }
  return known;
}

}  // namespace sonde
