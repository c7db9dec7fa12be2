#include "sonde/app/init.h"

#include <deque>
#include <filesystem>
#include <ostream>

#include "sonde/app/plugin_flag.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

/// Names the plugins of the command line, as a study in `folder` must.
std::string plugins_line(const Arguments& arguments, const fs::path& folder) {
  Value::List paths;
  for (const std::string& file : arguments.values("plugin")) {
    paths.emplace_back(fs::relative(fs::absolute(file), fs::current_path() / folder).string());
  }
  return paths.empty() ? "" : "plugins = " + spell(paths) + "  # The study runs this code.\n\n";
}

void write_starter(const Arguments& arguments, const Context& context) {
  const Registry registry = with_flagged_plugins(arguments, context.registry);
  const ScenarioKind& scenario = registry.scenarios.find(arguments.operands.front());
  const fs::path folder = arguments.operands.size() > 1 ? arguments.operands[1] : "";
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError({folder}, "this is a file; name a folder to put the study in");
  }
  std::vector<StarterFile> files{
      {"study.toml", plugins_line(arguments, folder) + scenario.starter}};
  files.insert(files.end(), scenario.starter_files.begin(), scenario.starter_files.end());
  for (const StarterFile& file : files) {
    if (fs::exists(folder / file.name)) {
      throw InputError({folder / file.name}, "this file exists. Move it, or name another folder");
    }
  }
  std::deque<PendingFile> pending;
  for (const StarterFile& file : files) {
    pending.emplace_back(folder / file.name).write([&](std::ostream& out) { out << file.text; });
  }
  for (const PendingFile& file : pending) {
    file.publish();
    context.out << file.path().string() << '\n';
  }
  context.err << "Edit this study, or give it to `sonde run` as it is.\n";
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .help = "Write a commented study.toml to start from",
          .operands = {"SCENARIO", "[DIR]"},
          .flags = {plugin_flag()},
          .run = write_starter};
}

}  // namespace sonde
