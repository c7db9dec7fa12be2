#pragma once

#include <string_view>

namespace sonde {

inline constexpr std::string_view lunar_ice_starter =
    R"toml(# How thick is the ice in the cold traps? The rover must drill in the dark, and charge in the light.
# Run it with: sonde run THIS_FILE

trials = 200  # Every planner meets the same 200 deposits of ice.
seed = 1
rare_events = true  # Losses are too rare to count, so each mission gets an unlucky twin.

[scenario]
kind = "lunar-ice"
seed = 1           # Picks the made-up craters.
moves = 12         # Each is a rest, or a drive to a neighbouring site and, if it is safe, a hole.
battery_wh = 6000  # No planner is offered a move that would let it run out.

# For real ground, in south polar stereographic. Include the far hills that shade it.
# terrain = "pole.tif"                 # GeoTIFF, netCDF or ESRI ASCII.
# centre = {x = -11000, y = -12000}    # Of the square of sites, in metres from the pole.
# step = 500                           # Metres between sites.

# With no [model], ice is thicker where `shadow`, the share of time in the dark, is higher.
[query]
of = "mean(ice where shadow > 0.9)"  # On ground with no site so dark, ask for "mean(ice)".
objective = "information"

[risk]
bound = 0.02  # The chance of getting stuck, which grows with slope and roughness.
relax = 0.75  # Planners spend 3/4 of it at most, as 200 trials know the rate only to about a quarter.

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
