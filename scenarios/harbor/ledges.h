#pragma once

#include "sonde/core/map.h"
#include "sonde/core/random.h"

namespace sonde {

/// A made-up seabed, as elevations in metres: 22 m deep, for 600 m each way from 0,0.
[[nodiscard]] Raster open_seabed();

enum class Side { south_west, north_east };

/// Raises ledges that break the 15 m contour, in two arcs on one side of `centre`. Narrow and wide
/// channels part them by turns, and a narrow one lies straight ahead.
void raise_ledges(Raster& elevation, Point centre, Side side, Key key);

}  // namespace sonde
