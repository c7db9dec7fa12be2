#pragma once

#include <string_view>

namespace sonde {

inline constexpr std::string_view survey_starter =
    R"toml(# Which four dives best tell how many of the deep sites have a seep?
# Run it with: sonde run THIS_FILE

trials = 200  # Every planner meets the same 200 seafloors.
seed = 1

[scenario]
kind = "survey"
sites = "sites.csv"  # id, x,y or lon,lat, and known columns such as depth. These are made up.
moves = 4
range = 3            # A move goes to any site this near; in metres for lon,lat.
# start = "A1"       # Left out, the first move goes to any site.
# links = "links.csv"                              # In place of range: one-way moves, as from,to.
# columns = {id = "station", depth = "depth_m"}    # If your columns have other names.

[[scenario.sensor]]
attribute = "seep"   # Read on arrival.
flip = 0.1           # The chance of a wrong reading. For a real value, give `noise` instead.

# A site has a seep with probability sigmoid(f), where f is a Gaussian process.
# For worlds from your own simulator, use kind = "table" and worlds = "worlds.csv" instead.
[model]
kind = "acygp"

[[model.attribute]]
name = "seep"
type = "binary"
kernel = "rbf"
mean = -1    # 0 gives half of the sites a seep.
sd = 2
length = 2   # Sites nearer than this tend to be alike.

[query]
of = "count(seep and depth > 500)"
objective = "information"

# Or find as many seeps as possible:
# of = "count(seep and visited)"
# objective = "value"

# True worlds are drawn from the model. To replay real values instead:
# [truth]
# file = "real.csv"  # id,seep

[[planner]]
kind = "adaptive"  # Searches for the policy that best answers the query: look here, then decide.

[[planner]]
kind = "qdas"      # The thesis's planner, which searches for the best fixed route.

[[planner]]
kind = "info-max"  # The same search, for the most information about all sites.

[[planner]]
kind = "route"     # A plan of your own. `sonde score THIS_FILE --route A1,B2,C3,B4` rates one too.
route = ["A1", "B2", "C3", "B4"]

[[planner]]
kind = "random"
)toml";

inline constexpr std::string_view survey_starter_sites = R"csv(id,x,y,depth
A1,0,0,120
A2,2,0,260
A3,4,0,410
A4,6,0,560
B1,0,2,150
B2,2,2,300
B3,4,2,480
B4,6,2,690
C1,0,4,180
C2,2,4,370
C3,4,4,590
C4,6,4,820
)csv";

}  // namespace sonde
