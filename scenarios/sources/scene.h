#pragma once

#include <cstdint>
#include <vector>

#include "sonde/core/map.h"
#include "sonde/core/options.h"
#include "sonde/sim/world/source_search.h"

namespace sonde {

inline constexpr std::uint32_t most_scene_cells = 65'536;

/// The cells of `raster` with their signals, or else `width` by `height` of zeros.
[[nodiscard]] Raster read_scene(const Options& options);

/// In the order of SensedGrid::boxes. Each size doubles one side of the last, as far as the scene
/// allows, and the whole scene is left out. Both halves of every box are boxes too.
[[nodiscard]] std::vector<SensedBox> sensed_boxes(const Raster& scene, const Options& options);

}  // namespace sonde
