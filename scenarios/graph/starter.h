#pragma once

#include <string_view>

namespace sonde {

inline constexpr std::string_view graph_starter =
    R"toml(# Which eight junctions of a road map best tell the share of each kind of land?
# Run it with: sonde run THIS_FILE

trials = 20  # The labels are the truth in every trial, so only the planners' own luck varies.
seed = 1

[scenario]
kind = "graph"
generate = "roads"   # Or "communities".
size = 36
classes = 2
moves = 8
# nodes = "nodes.csv"        # In place of generate: id, label, and perhaps x,y or lon,lat,
# edges = "edges.csv"        # with source, target, and perhaps weight.
# features = "digits.csv"    # Or a label and numbers in each row, joined to its nearest neighbours.
# start = "0"                # A node whose label is known.
# along_edges = true         # Left out, a move goes to any node.
# target = "a"               # Find as many nodes of this class as possible, instead.

[model]
kind = "graph-field"  # Nodes that an edge joins tend to be alike.
ridge = 0.01          # How hard each node is pulled to the mean.

[[planner]]
kind = "sigma-optimal"  # With a target, "sopt". For a query of your own, "adaptive".

[[planner]]
kind = "random"
)toml";

}  // namespace sonde
