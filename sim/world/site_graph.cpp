#include "sonde/sim/world/site_graph.h"

#include <algorithm>
#include <numeric>

namespace sonde {

std::vector<std::uint32_t> components_of(std::size_t sites, std::span<const SiteEdge> edges) {
  std::vector<std::uint32_t> later(sites);
  std::iota(later.begin(), later.end(), 0);
  const auto last = [&](std::uint32_t site) {
    while (later[site] != site) {
      later[site] = later[later[site]];
      site = later[site];
    }
    return site;
  };
  for (const SiteEdge& edge : edges) {
    const auto [low, high] = std::minmax({last(edge.from), last(edge.to)});
    later[low] = high;
  }
  for (std::size_t site = sites; site-- > 0;) {
    later[site] = later[later[site]];
  }
  return later;
}

}  // namespace sonde
