#pragma once

#include <filesystem>
#include <vector>

#include "sonde/store/reader.h"

namespace sonde {

struct ExportOptions {
  bool overwrite = false;  ///< Only ever an earlier export that is no input, or an empty file.
};

/// Writes a CSV file for each table, and routes.geojson, and returns their paths.
/// Throws InputError, having written nothing, if one exists and may not be replaced.
std::vector<std::filesystem::path> export_results(const ResultsReader& results,
                                                  const std::filesystem::path& folder,
                                                  const ExportOptions& options = {});

}  // namespace sonde
