#include "sonde/sim/world/site_graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <numeric>
#include <string>

namespace sonde {

// A site's cell lists the edges from it, as "7 12:0.5 ". A weight of 1 is left out.
void add_edges(Domain& domain, std::span<const SiteEdge> edges) {
  std::vector<std::string> cells(domain.sites.size());
  for (const auto& [from, to, weight] : edges) {
    cells[from] += fmt::format_int(to).c_str();
    cells[from] += weight == 1 ? " " : fmt::format(":{} ", weight);
  }
  domain.columns.push_back({std::string(edges_column), std::move(cells)});
}

std::optional<std::vector<SiteEdge>> edges_of(const Domain& domain) {
  const auto column = std::ranges::find(domain.columns.rbegin(), domain.columns.rend(),
                                        edges_column, &KnownColumn::name);
  if (column == domain.columns.rend() || column->values.index() == 0) {
    return std::nullopt;
  }
  std::vector<SiteEdge> edges;
  for (std::uint32_t from = 0; const std::string& cell : std::get<1>(column->values)) {
    const char* const end = cell.data() + cell.size();
    for (const char* next = cell.data(); next < end; ++next) {
      SiteEdge& edge = edges.emplace_back(SiteEdge{from, from});
      next = std::from_chars(next, end, edge.to).ptr;
      next = *next == ':' ? std::from_chars(next + 1, end, edge.weight).ptr : next;
      if (edge.to == from || edge.to >= domain.sites.size() || !(edge.weight > 0)) {
        return std::nullopt;  // A user's own column has that name.
      }
    }
    ++from;
  }
  return edges;
}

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
