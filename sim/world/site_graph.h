#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sonde/sim/world/domain.h"

namespace sonde {

/// An undirected edge between two different sites. The heavier it is, the more alike they are.
struct SiteEdge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  double weight = 1;  ///< Positive.
};

/// The known column in which a domain carries a graph from its scenario to its model.
inline constexpr std::string_view edges_column = "(edges)";

void add_edges(Domain& domain, std::span<const SiteEdge> edges);

/// What add_edges() was given, in order of `from`. Empty if it was never called.
[[nodiscard]] std::optional<std::vector<SiteEdge>> edges_of(const Domain& domain);

/// Names each site's connected component by the last site in it.
[[nodiscard]] std::vector<std::uint32_t> components_of(std::size_t sites,
                                                       std::span<const SiteEdge> edges);

}  // namespace sonde
