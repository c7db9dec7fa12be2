#pragma once

#include <string_view>

namespace sonde {

inline constexpr std::string_view areas_starter =
    R"toml(# Which squares have a mean over 0.5? Results give the recall and precision of those flagged.
# Run it with: sonde run THIS_FILE

trials = 50

[scenario]
kind = "areas"
grid = [12, 12]          # Or your own table: sites = "sites.csv", with id and x,y or lon,lat.
window = 3               # Or polygons = "regions.geojson", or group = "a column of the table".
pattern = "mean(oxygen)" # Any expression over a region's sites, which also have dx and dy.
above = 0.5
confidence = 0.8         # A region is flagged for good once it is this likely to match.
moves = 10
sensor = {attribute = "oxygen", noise = 0.1}

[model]
kind = "acygp"
attribute = {name = "oxygen", mean = 0, sd = 1, length = 3}

[query]
of = "found()"           # Matching regions in which a site was read.

[[planner]]
kind = "area-search"

[[planner]]
kind = "random"
)toml";

inline constexpr std::string_view vortex_starter =
    R"toml(# Which windows of a flow hold a vortex? Results give the recall and precision of those flagged.
# Run it with: sonde run THIS_FILE

trials = 50

[scenario]
kind = "vortex"
grid = [11, 11]  # Each move reads the flow, u and v, at one site.
window = 5
stride = 2
moves = 10
# pattern = 'swirl("u", "v")'   # Only those that turn anticlockwise.

# Left out, [model] has u and v independent, with a length of 5/11 of a window.

[[planner]]
kind = "pattern-search"

[[planner]]
kind = "random"
)toml";

}  // namespace sonde
