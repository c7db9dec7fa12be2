#include "sonde/store/levels.h"

#include <fmt/format.h>

#include "sonde/store/hdf5/header_attributes.h"

namespace sonde {

std::string mixed_levels_note(std::span<const std::filesystem::path> results) {
  std::set<std::string> levels;
  for (const std::filesystem::path& file : results) {
    levels.merge(hdf5::read_levels(hdf5::open_file(file, hdf5::Access::read)));
  }
  if (levels.size() < 2) {
    return "";
  }
  return fmt::format(
      "Note: builds for different vector instructions played these missions ({}). The statistics "
      "hold, but the builds may draw different worlds for one trial, so no one of them repeats "
      "all the rows.\n",
      fmt::join(levels, "; "));
}

}  // namespace sonde
