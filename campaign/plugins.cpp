#include "sonde/campaign/plugins.h"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/core.h>

#include <cstring>
#include <map>
#include <mutex>
#include <stdexcept>

#include "sonde/campaign/study_extras.h"
#include "sonde/core/file.h"
#include "sonde/store/provenance.h"

namespace sonde {
namespace {

static_assert(std::string_view(SONDE_VERSION).starts_with(SONDE_PLUGIN_VERSION "."),
              "SONDE_PLUGIN_VERSION must follow the project's version");

constexpr std::size_t most_plugin_megabytes = 1024;

/// The loader maps a library without looking at its length, and would die reading past the end.
void check_whole_library(std::string_view bytes) {
  Elf64_Ehdr header{};
  if (bytes.size() < sizeof header || !bytes.starts_with(ELFMAG)) {
    throw std::runtime_error("it is not a shared library");
  }
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.e_ident[EI_CLASS] == ELFCLASS64 &&
      header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize > bytes.size()) {
    throw std::runtime_error("the file is cut short; build or copy it again");
  }
}

/// Read from the bytes, as loading would run its constructors and bring in its own libsonde.
std::string_view stamped_version(std::string_view bytes) {
  constexpr std::string_view stamp = SONDE_PLUGIN_STAMP;
  for (auto at = bytes.find(stamp); at != std::string_view::npos; at = bytes.find(stamp, at + 1)) {
    const std::string_view rest = bytes.substr(at + stamp.size(), 16);
    if (const auto version = rest.substr(0, rest.find_first_not_of("0123456789."));
        !version.empty()) {
      return version;
    }
  }
  throw std::runtime_error("it is not a plugin, as its source has no SONDE_PLUGIN(registry) {...}");
}

using PluginEntry = void (*)(Registry&);

/// The loader knows a library by its path, so it would hand back the old code of a rebuilt one.
PluginEntry open_plugin(const std::filesystem::path& file, const std::string& hash) {
  static std::mutex guard;
  static std::map<std::filesystem::path, std::string> hashes;
  const std::scoped_lock lock(guard);
  const std::filesystem::path path = std::filesystem::canonical(file);
  if (hashes.contains(path) && hashes.at(path) != hash) {
    throw std::runtime_error("it has changed since this process loaded it; start a new process");
  }
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry = library == nullptr ? nullptr : dlsym(library, "sonde_plugin");
  if (entry == nullptr) {
    throw std::runtime_error(dlerror());
  }
  hashes.emplace(path, hash);
  return reinterpret_cast<PluginEntry>(entry);
}

Registry with_pieces_of(PluginEntry entry, Registry registry) try {
  entry(registry);
  check_function_names(registry);
  return registry;
} catch (const std::exception& error) {
  throw std::runtime_error(fmt::format("adding its pieces failed: {}", error.what()));
} catch (...) {
  throw std::runtime_error("adding its pieces threw something that is not a std::exception");
}

}  // namespace

std::string add_plugin(const std::filesystem::path& file, Registry& registry,
                       const Location& where) {
  const std::string bytes = read_file(file, most_plugin_megabytes);
  std::string hash = sha256(bytes);
  try {
    check_whole_library(bytes);
    if (const std::string_view version = stamped_version(bytes); version != SONDE_PLUGIN_VERSION) {
      throw std::runtime_error(fmt::format(
          "it was built for Sonde {}, and this is Sonde {}; build it again with this version",
          version, sonde_version()));
    }
    registry = with_pieces_of(open_plugin(file, hash), registry);
  } catch (const std::runtime_error& error) {
    const std::string cause =
        fmt::format("cannot load the plugin '{}': {}", file.string(), error.what());
    throw where.file.empty() ? InputError(cause) : InputError(where, cause);
  }
  return hash;
}

}  // namespace sonde
