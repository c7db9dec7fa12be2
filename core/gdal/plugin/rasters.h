#pragma once

#include "sonde/core/gdal/library.h"

namespace sonde::gdal {

/// See Library::open_grid().
[[nodiscard]] std::unique_ptr<Grid> grid_in(const std::filesystem::path& file,
                                            std::span<const std::filesystem::path> side_files,
                                            const GridChoice& choice);

}  // namespace sonde::gdal
