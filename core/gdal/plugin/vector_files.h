#pragma once

#include "sonde/core/gdal/library.h"

namespace sonde::gdal {

/// See Library::read_features().
[[nodiscard]] Features features_in(const std::filesystem::path& file);

}  // namespace sonde::gdal
