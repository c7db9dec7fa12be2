#include "sonde/core/gdal/library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "sonde/core/error.h"

namespace sonde::gdal {
namespace {

/// The plugin is never unloaded, since GDAL keeps state for each thread.
const Library& load() {
  void* const handle = dlopen("libsonde_gdal.so", RTLD_LAZY | RTLD_LOCAL);
  void* const entry = handle == nullptr ? nullptr : dlsym(handle, "sonde_gdal_library");
  if (entry == nullptr) {
    throw InputError(
        fmt::format("rasters, GeoJSON and GPX need GDAL: install it (libgdal-dev on Debian), build "
                    "Sonde again, and keep libsonde_gdal.so beside libsonde ({})",
                    dlerror()));
  }
  return *reinterpret_cast<const Library* (*)()>(entry)();
}

}  // namespace

const Library& library() {
  static const Library& loaded = load();
  return loaded;
}

}  // namespace sonde::gdal
