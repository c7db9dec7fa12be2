#pragma once

#include <algorithm>
#include <vector>

#include "sonde/sim/world/reading.h"

namespace sonde {

/// So many sites, in order.
[[nodiscard]] inline std::vector<Site> all_sites(std::size_t count) {
  std::vector<Site> sites(count);
  std::ranges::generate(sites, [next = 0U]() mutable { return Site{next++}; });
  return sites;
}

}  // namespace sonde
