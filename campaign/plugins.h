#pragma once

#include <filesystem>
#include <string>

#include "sonde/sim/registry.h"

/// A plugin works with the versions of Sonde that share these two numbers.
#define SONDE_PLUGIN_VERSION "0.1"
#define SONDE_PLUGIN_STAMP "A plugin for Sonde "

/// Declares a shared library to be a plugin, and opens the function that adds its pieces. That
/// runs each time a study names the plugin, on a copy of the registry that lasts only for the load.
///
///     SONDE_PLUGIN(registry) { registry.planners.add(...); }
// NOLINTBEGIN(bugprone-macro-parentheses,modernize-avoid-c-arrays)
#define SONDE_PLUGIN(registry)                                                \
  extern "C" [[gnu::visibility("default")]] const char sonde_plugin_stamp[] = \
      SONDE_PLUGIN_STAMP SONDE_PLUGIN_VERSION;                                \
  extern "C" [[gnu::visibility("default")]] void sonde_plugin(::sonde::Registry& registry)
// NOLINTEND(bugprone-macro-parentheses,modernize-avoid-c-arrays)

namespace sonde {

/// Runs a plugin's code to add its pieces, and returns the SHA-256 of its file. The library stays
/// loaded for good. Throws InputError at `where`, leaving the registry as it was; a file that is no
/// plugin for this version is refused unloaded.
std::string add_plugin(const std::filesystem::path& file, Registry& registry,
                       const Location& where = {});

}  // namespace sonde
