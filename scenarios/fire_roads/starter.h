#pragma once

#include <string_view>

namespace sonde {

inline constexpr std::string_view fire_roads_starter =
    R"toml(# A wildfire has blocked some roads. With eight moves of an aircraft, can we confirm
# a way out for the people at junction L? Run it with: sonde run THIS_FILE

trials = 200  # Every planner meets the same 200 fires.
seed = 1

[scenario]
kind = "fire-roads"
start = "L"
moves = 8
range = 12    # A move flies to any junction this near, or along a road, which it reads.
blocked = ["BF", "GI"]            # Roads known before the first move.
open = ["JM", "MN", "LN", "KO"]

# That is the thesis's map. For your own, add these and change the ids above and below.
# nodes = "nodes.csv"             # id,x,y or id,lon,lat; with lon,lat, distances are metres.
# roads = "roads.csv"             # id,from,to; list a two-way road once or twice.
# exits = ["A", "E"]              # Or put 1 in a column `exit` of the nodes file.
# columns = {from = "u", to = "v"}  # If your columns have other names.

# A road is blocked with probability sigmoid(f) at its midpoint, where f is a Gaussian process.
# For fires from your own simulator, use kind = "table" and worlds = "worlds.csv" instead.
[model]
kind = "acygp"

[[model.attribute]]
name = "blocked"
type = "binary"
kernel = "rbf"
mean = 0      # 0 blocks half of the roads; -3 blocks about one in eight.
sd = 2
length = 5    # Roads nearer than this tend to share their state.

[query]
of = 'escape_confirmed("L")'
objective = "value"

# Or ask which road a crew at P should clear, and score the chance of naming the right one:
# of = 'best_road_to_clear("P")'
# objective = "probability"
# top = 1

[[planner]]
kind = "adaptive"  # Searches for the policy that best answers the query: look here, then decide.

[[planner]]
kind = "qdas"      # The thesis's planner, which searches for the best fixed route.

[[planner]]
kind = "info-max"  # The same search, for the most information about all roads.

[[planner]]
kind = "greedy"    # Looks one move ahead.

[[planner]]
kind = "random"

# To run every planner at several settings:
# [sweep]
# "scenario.moves" = [4, 6, 8]
)toml";

}  // namespace sonde
