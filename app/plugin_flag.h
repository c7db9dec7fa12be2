#pragma once

#include "sonde/app/command.h"
#include "sonde/campaign/plugins.h"

namespace sonde {

/// For the commands that have no study to name plugins.
[[nodiscard]] inline Flag plugin_flag() {
  return {.name = "plugin",
          .value = "FILE",
          .help = "Run this plugin's code, to have its pieces too; may be repeated",
          .repeats = true};
}

[[nodiscard]] inline Registry with_flagged_plugins(const Arguments& arguments, Registry registry) {
  for (const std::string& file : arguments.values("plugin")) {
    add_plugin(file, registry);
  }
  return registry;
}

}  // namespace sonde
