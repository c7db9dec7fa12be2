#pragma once

#include <string_view>

namespace sonde {

inline constexpr std::string_view harbor_starter =
    R"toml(# Find warm water among ledges, and risk the vehicle only in proportion to what it finds.
# Run it with: sonde run THIS_FILE

trials = 500  # Every planner meets the same 500 seas, and the same errors of navigation.
seed = 1

[scenario]
kind = "harbor"
depth = 15   # Of the vehicle, in metres. A seabed no deeper than this is an obstacle.
moves = 8
step = 100   # Metres a move, in one of eight directions.
walk = 0.6   # Each metre flown adds this variance to the position, in square metres.
# clearance = 5                         # Coming this near an obstacle counts as a loss too.

# The ledges are made up. For your own waters:
# bathymetry = "seabed.tif"             # GeoTIFF, netCDF or ESRI ASCII, in any projection.
# obstacles = "moorings.geojson"
# start = {lon = -70.7, lat = 42.24}    # Or x and y, in the map's own system.

# To check a mission of your own, leg by leg: sonde score THIS_FILE --route mission.gpx
# To simulate it, set this and keep one planner, of kind "route":
# waypoints = "mission.gpx"             # Or CSV or GeoJSON.

[model]
kind = "acygp"

[[model.attribute]]
name = "temperature"
type = "normal"
mean = 16
sd = 1.118
length = 200  # Places nearer than this many metres tend to be alike.

[query]
of = "sum(max(temperature - 12.5, 0) where visited)"
objective = "value"

# The chance of losing the vehicle may be a thousandth for each unit of expected reward.
[risk]
bound = "0.001 * reward"  # Or a constant, such as 0.01.

# To see whether the bound survives a current that the planner does not know of:
# [truth.vehicle]
# drift = [-0.05, -0.05]  # East and north, in metres a second.

[[planner]]
kind = "adaptive"

[[planner]]
kind = "greedy"

[[planner]]
kind = "random"  # The bound holds it back too.
)toml";

}  // namespace sonde
