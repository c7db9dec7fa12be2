#pragma once

#include "sonde/store/atlas.h"
#include "sonde/store/hdf5/handle.h"

namespace sonde::hdf5 {

inline constexpr const char* maps_group = "maps";

/// Adds the group of maps to a file that lacks it.
void write_atlas(const Handle& file, const Atlas& atlas);

}  // namespace sonde::hdf5
