#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/core/positions.h"
#include "sonde/sim/world/site_graph.h"

namespace sonde {

struct LabelledGraph {
  Domain domain;                    ///< With the nodes as sites, and no attributes yet.
  std::vector<std::string> labels;  ///< Of each node; empty where it has none.
  std::vector<SiteEdge> edges;      ///< Each pair once.
  Positions positions;              ///< Empty unless the nodes have their own.
};

// These throw InputError.

/// From the files `nodes` and `edges`.
[[nodiscard]] LabelledGraph read_graph(const Options& options);

/// Joins each row of the file `features` to its nearest `neighbours`.
[[nodiscard]] LabelledGraph nearest_neighbour_graph(const Options& options);

/// From `generate`, `size`, `classes`, `mixing` and `seed`.
[[nodiscard]] LabelledGraph generate_graph(const Options& options);

/// Orders edges by their ends, and keeps one for each pair of different nodes.
void keep_distinct(std::vector<SiteEdge>& edges);

/// Of two as large, it keeps the one whose first node comes first.
void keep_largest_component(LabelledGraph& graph);

}  // namespace sonde
