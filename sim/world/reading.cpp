#include "sonde/sim/world/reading.h"

namespace sonde {

std::vector<Site> sites_read(std::span<const Reading> readings) {
  constexpr std::size_t few = 32;
  std::vector<Site> sites;
  std::vector<bool> met;
  for (const auto& [probe, value] : readings) {
    if (!value) {
      continue;
    }
    if (readings.size() <= few) {
      add_site(sites, probe.site);
      continue;
    }
    met.resize(std::max(met.size(), index(probe.site) + 1));
    if (!met[index(probe.site)]) {
      met[index(probe.site)] = true;
      sites.push_back(probe.site);
    }
  }
  return sites;
}

}  // namespace sonde
