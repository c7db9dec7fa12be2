#pragma once

#include <filesystem>
#include <vector>

namespace sonde {

/// The files beside a raster that change how it is read: its projection, world file, metadata and
/// mask. Tables and vector files have none.
[[nodiscard]] std::vector<std::filesystem::path> side_files(const std::filesystem::path& file);

}  // namespace sonde
