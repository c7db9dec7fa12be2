#pragma once

#include <string_view>

namespace sonde {

inline constexpr std::string_view reef_starter =
    R"toml(# How much coral covers the shallow reef? The vehicle must look there without striking it.
# Run it with: sonde run THIS_FILE

trials = 200  # Every planner meets the same 200 reefs of coral, and the same currents.
seed = 1

[scenario]
kind = "reef"
start = {x = -600, y = 0}  # Amid the shallow reef. The shore is near x = -900.
seed = 1          # Picks the made-up seabed.
moves = 10
step = 150        # Metres a move. The cells of the map are a third of that.
footprint = 50    # A move reads every cell whose middle is in a strip this wide.
shallowest = 5    # The vehicle follows the seabed, but strikes it in less water than this,
steepest = 40     # or where it is steeper than so many degrees.
drift_sd = 0.02   # The current that it does not know of, in metres a second.

# For your own reef, in place of the `start` above:
# bathymetry = "seabed.tif"             # GeoTIFF, netCDF or ESRI ASCII, in any projection.
# start = {lon = 3.228, lat = 42.04}    # Or x and y, in the map's own system.

# The default model also knows "coral", "species" and "bleached", which take a `flip`.
[[scenario.sensor]]
attribute = "cover"  # In percent.
noise = 5

[model]
kind = "acygp"
attribute = {name = "cover", type = "normal", mean = 45, sd = 10, length = 150}
edge = {from = "depth", to = "cover", weight = -0.5}  # Half a point less for each metre down.

[query]
of = "mean(cover where depth < 20)"  # Some site must be so shallow. "cover" is the whole map.
objective = "information"

[risk]
bound = 0.05  # The chance of striking the reef. A tighter one takes more trials to verify.

[[planner]]
kind = "adaptive"

[[planner]]
kind = "info-max"

[[planner]]
kind = "lawnmower"
area = "query"  # Its lines cover only the shallow reef, as an operator's would.

[[planner]]
kind = "random"
)toml";

}  // namespace sonde
