#pragma once

#include "sonde/core/map.h"
#include "sonde/core/random.h"

namespace sonde {

/// A made-up fringing reef 1.2 km square, as elevations in metres. From a shore in the west it
/// falls over a flat and a slope to about 40 m, with pinnacles on the way. The water at 0,0 is
/// open.
[[nodiscard]] Raster fringing_reef(Key key);

/// Raises to the surface both cells of each pair whose seabed is steeper than `degrees`.
[[nodiscard]] Raster with_walls_raised(const Raster& elevation, double degrees);

}  // namespace sonde
