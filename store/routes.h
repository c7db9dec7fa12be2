#pragma once

#include <iosfwd>
#include <string_view>

#include "sonde/store/reader.h"

namespace sonde {

/// How every file of routes begins.
inline constexpr std::string_view routes_opening =
    R"({"type":"FeatureCollection","generator":"sonde","features":[)";

/// Writes GeoJSON with a line for each mission, from its start through every place it reached,
/// in the scenario's own coordinates. A mission that made no move has no geometry.
void write_routes(const ResultsReader& results, std::ostream& out);

}  // namespace sonde
