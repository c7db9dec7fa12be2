#include "sonde/app/reproduction/reproduction.h"

#include <fmt/format.h>

#include <array>
#include <ostream>

namespace sonde {

Reproduction reproduce(const Experiment& experiment, const ExperimentSetting& setting) {
  std::vector<std::string> absent;
  for (const std::filesystem::path& file : experiment.needs) {
    if (setting.data.empty() || !std::filesystem::exists(setting.data / file)) {
      absent.push_back(file);
    }
  }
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
