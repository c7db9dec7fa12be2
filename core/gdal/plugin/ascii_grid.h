#pragma once

#include <cstddef>
#include <filesystem>

namespace sonde::gdal {

/// Throws Refusal if a cell of an ESRI ASCII grid is a word such as NA, which GDAL would read as 0,
/// or if cells are left over, which GDAL would drop.
void require_numeric_cells(const std::filesystem::path& file, std::size_t columns,
                           std::size_t rows);

}  // namespace sonde::gdal
