#include "support/files.h"

#include <cstdlib>
#include <fstream>
#include <string>

namespace sonde::testing {

std::filesystem::path TemporaryFolder::write(std::string_view name,
                                             std::string_view content) const {
  std::filesystem::path file = path() / name;
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

std::optional<std::filesystem::path> outside_data() {
  const char* folder = std::getenv("SONDE_DATA");
  if (folder == nullptr || *folder == '\0') {
    return std::nullopt;
  }
  return std::filesystem::absolute(folder);
}

}  // namespace sonde::testing
