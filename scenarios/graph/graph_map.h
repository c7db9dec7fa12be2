#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sonde/core/map.h"
#include "sonde/scenarios/graph/labelled_graph.h"

namespace sonde {

/// Larger graphs are not laid out, and are drawn only if they have positions, as a raster.
inline constexpr std::size_t most_nodes_drawn = 20'000;

/// Places nodes so that distances are roughly those along edges, with components side by side.
[[nodiscard]] std::vector<Point> lay_out(std::size_t nodes, std::span<const SiteEdge> edges);

/// `points` has a point for each node, or none.
[[nodiscard]] Map graph_map(const LabelledGraph& graph, std::span<const Point> points);

}  // namespace sonde
