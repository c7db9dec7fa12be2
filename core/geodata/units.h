#pragma once

#include <filesystem>
#include <optional>

#include "sonde/core/gdal/library.h"
#include "sonde/core/options.h"

// What a file's numbers mean, from the options or else the file. Ambiguity throws gdal::Refusal.

namespace sonde::geodata {

/// What `crs` or `horizontal_unit` says, if either is set. `stated` is what the file says.
[[nodiscard]] std::optional<Crs> chosen_crs(const Options& options,
                                            const std::optional<Crs>& stated);

[[nodiscard]] Crs crs_of(const gdal::Grid& grid, const std::filesystem::path& file,
                         const Options& options);

[[nodiscard]] double metres_per_value(const gdal::Grid& grid, const Crs& crs,
                                      const std::filesystem::path& file, const Options& options);

/// 1 for elevations and -1 for depths, if the options or the file say.
[[nodiscard]] std::optional<int> stated_sign(const gdal::Grid& grid, const Options& options);

}  // namespace sonde::geodata
