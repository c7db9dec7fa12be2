#include "sonde/core/geodata/side_files.h"

#include <algorithm>
#include <array>
#include <string>

#include "sonde/core/csv.h"

namespace sonde {

std::vector<std::filesystem::path> side_files(const std::filesystem::path& file) {
  constexpr std::array not_rasters{".csv", ".tsv", ".toml", ".json", ".geojson", ".gpx"};
  if (std::ranges::count(not_rasters, folded(file.extension().string())) > 0) {
    return {};
  }
  std::vector<std::filesystem::path> files;
  for (const char* extension : {".prj", ".PRJ", ".tfw", ".TFW", ".tifw", ".wld"}) {
    files.push_back(std::filesystem::path(file).replace_extension(extension));
  }
  for (const char* ending : {".aux.xml", ".msk"}) {
    files.emplace_back(file.string() + ending);
  }
  std::erase_if(files, [](const std::filesystem::path& side_file) {
    std::error_code error;
    return !std::filesystem::is_regular_file(side_file, error);
  });
  return files;
}

}  // namespace sonde
