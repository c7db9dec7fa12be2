#include "sonde/app/reproduction/reproduction.h"

#include <fmt/format.h>

#include <array>
#include <ostream>

namespace sonde {
namespace {

std::vector<std::string> absent_files(const Experiment& experiment,
                                      const std::filesystem::path& folder) {
  std::vector<std::string> absent;
  for (const std::filesystem::path& file : experiment.needs) {
    if (folder.empty() || !std::filesystem::exists(folder / file)) {
      absent.push_back(file);
    }
  }
  return absent;
}

}  // namespace

Reproduction reproduce(const Experiment& experiment, ExperimentSetting setting) {
  if (!setting.data.empty() && absent_files(experiment, setting.data / "data").size() <
                                   absent_files(experiment, setting.data).size()) {
    setting.data /= "data";
  }
  const std::vector<std::string> absent = absent_files(experiment, setting.data);
  if (!absent.empty()) {
    const std::string note = fmt::format("Not run. It needs {} in the folder that --data names.",
                                         fmt::join(absent, " and "));
    return {experiment.name, experiment.source, DataStanding::absent, {.note = note}};
  }
  setting.context.err << "Running " << experiment.name << ".\n";
  return {experiment.name, experiment.source, experiment.data, experiment.run(setting)};
}

std::string name(DataStanding standing) {
  constexpr std::array names{"published", "rebuilt", "substitute", "missing"};
  return names.at(static_cast<std::size_t>(standing));
}

}  // namespace sonde
