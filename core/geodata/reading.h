#pragma once

#include <filesystem>
#include <span>
#include <system_error>

#include "sonde/core/error.h"
#include "sonde/core/gdal/library.h"
#include "sonde/core/geodata/projection.h"

// What the readers of rasters and of vectors share.

namespace sonde::geodata {

struct Extent {
  Point least;
  Point most;
};

/// There is at least one point.
[[nodiscard]] Extent extent_of(std::span<const Point> points);

/// A plane for this extent of `own`, on which no distance is off by more than 1%. If it can, it
/// keeps the file's coordinates, or else only rescales their axes; then its base is `own`.
[[nodiscard]] Projection true_plane(const Crs& own, const Extent& extent);

/// Returns `read(path)`, and adds the file's name to any refusal. GDAL takes some names for web
/// addresses or for the data itself, so `path` is absolute and names a file on disk.
template <class Read>
auto read_local(const std::filesystem::path& file, const Read& read) {
  const Location where{.file = file.string()};
  std::error_code error;
  const std::filesystem::path path = std::filesystem::absolute(file, error);
  if (!std::filesystem::is_regular_file(path, error) || path.string().starts_with("/vsi")) {
    throw InputError(where, "cannot read it: it is not a local file");
  }
  try {
    return read(path);
  } catch (const gdal::Refusal& refusal) {
    throw InputError(where, refusal.what());
  }
}

}  // namespace sonde::geodata
