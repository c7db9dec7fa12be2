#pragma once

#include <iosfwd>

#include "sonde/store/reader.h"

namespace sonde {

/// Writes GeoJSON with a line for each mission, from its start through every place it reached,
/// in the scenario's own coordinates. A mission that made no move has no geometry.
void write_routes(const ResultsReader& results, std::ostream& out);

}  // namespace sonde
