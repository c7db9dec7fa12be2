#include "sonde/app/init.h"

#include <filesystem>
#include <ostream>

#include "sonde/store/write_file.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

void write_starter(const Arguments& arguments, const Context& context) {
  const ScenarioKind& scenario = context.registry.scenarios.find(arguments.operands.front());
  const fs::path folder = arguments.operands.size() > 1 ? arguments.operands[1] : "";
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError({folder}, "this is a file; name a folder to put the study in");
  }
  const fs::path file = folder / "study.toml";
  if (fs::exists(file)) {
    throw InputError({file}, "this file exists. Move it, or name another folder");
  }
  write_file(file, [&](std::ostream& out) { out << scenario.starter; });
  context.out << file.string() << '\n';
  context.err << "Edit this study, or give it to `sonde run` as it is.\n";
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .help = "Write a commented study.toml to start from",
          .operands = {"SCENARIO", "[DIR]"},
          .run = write_starter};
}

}  // namespace sonde
