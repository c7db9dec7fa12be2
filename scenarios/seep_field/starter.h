#pragma once

#include <string_view>

namespace sonde {

inline constexpr std::string_view seep_field_starter =
    R"toml(# Over what range of depths are there seeps? Eight dives, which must keep off steep ground.
# Run it with: sonde run THIS_FILE

trials = 200  # Every planner meets the same 200 sets of seeps, drawn from the model.
seed = 1

# The field is made up, as a substitute for the Costa Rica margin.
[scenario]
kind = "seep-field"
seed = 1       # Another number gives another field.
count = 46     # Candidate sites. Sonar has shown their mounds, pockmarks, faults and backscatter.
surveyed = 10  # Earlier dives have shown whether these have a seep.
moves = 8
steep_risk = 0.1      # The chance that a dive on steep ground loses the vehicle.
gentle_risk = 0.0002  # And that any other does.
# sites = "sites.csv"  # Your own: id, lon, lat, depth, mound, pockmark, fault, backscatter, seep.
# sensor = {attribute = "seep", flip = 0.25}  # If readings can be wrong.

# How much each sign matters, and how far seeps cluster, is learned from earlier dives and these.
[model]
kind = "acygp"
attribute = [{name = "seep", type = "binary"}]
edge = [
  {from = "mound", to = "seep", sign = "positive"},
  {from = "backscatter", to = "seep", sign = "positive"},
  {from = "pockmark", to = "seep", presence = "learned"},
  {from = "fault", to = "seep", presence = "learned"},
]

[query]
of = "max(depth where seep) - min(depth where seep)"
objective = "information"

# This rules out steep ground. Above 0.1014, it would allow one dive there.
[risk]
bound = 0.05

[[planner]]
kind = "adaptive"

[[planner]]
kind = "info-max"

[[planner]]
kind = "lawnmower"

[[planner]]
kind = "random"
)toml";

}  // namespace sonde
