#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sonde/sim/world/domain.h"

namespace sonde {

/// Names each site's connected component by the last site in it.
[[nodiscard]] std::vector<std::uint32_t> components_of(std::size_t sites,
                                                       std::span<const SiteEdge> edges);

}  // namespace sonde
