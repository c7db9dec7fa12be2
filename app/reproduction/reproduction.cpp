#include "sonde/app/reproduction/reproduction.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace sonde {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> absent_files(std::span<const fs::path> files, const fs::path& folder) {
  std::vector<std::string> absent;
  for (const fs::path& file : files) {
    if (folder.empty() || !fs::exists(folder / file)) {
      absent.push_back(file);
    }
  }
  return absent;
}

fs::path folder_for(const Experiment& experiment, const fs::path& data) {
  const auto lacks = [&](const fs::path& folder) {
    return absent_files(experiment.needs, folder).size() +
           absent_files(experiment.prefers, folder).size();
  };
  return !data.empty() && lacks(data / "data") < lacks(data) ? data / "data" : data;
}

bool has_preferred_files(const Experiment& experiment, const fs::path& folder) {
  return !experiment.prefers.empty() && absent_files(experiment.prefers, folder).empty();
}

}  // namespace

Reproduction foresee(const Experiment& experiment, const fs::path& data) {
  const fs::path folder = folder_for(experiment, data);
  const std::vector<std::string> absent = absent_files(experiment.needs, folder);
  if (absent.empty()) {
    return {experiment.name, experiment.source,
            has_preferred_files(experiment, folder) ? DataStanding::published : experiment.data};
  }
  const std::string note = fmt::format(
      "Not run. It needs {} in the folder that --data names; docs/data.md says how to get {}.",
      fmt::join(absent, " and "), absent.size() == 1 ? "it" : "them");
  return {experiment.name, experiment.source, DataStanding::absent, {.note = note}};
}

Reproduction reproduce(const Experiment& experiment, ExperimentSetting setting) {
  Reproduction result = foresee(experiment, setting.data);
  if (result.data == DataStanding::absent) {
    return result;
  }
  setting.data = folder_for(experiment, setting.data);
  setting.has_preferred = has_preferred_files(experiment, setting.data);
  try {
    result.findings = experiment.run(setting);
    if (setting.quick()) {
      result.findings.note.insert(0,
                                  "This was a quick run, with fewer repeats than the note says. ");
    }
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    using enum Reproduction::Failure;
    result.failure = dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : other;
    result.data = DataStanding::absent;
    result.findings.note = fmt::format("It failed: {}", error.what());
  }
  return result;
}

const char* ListedExhibit::status() const {
  constexpr std::array words{"drawn", "drawn", "drawn on a substitute", "missing"};
  return words.at(static_cast<std::size_t>(data));
}

ExhibitList::ExhibitList(std::span<const Reproduction> reproductions) {
  for (const Exhibit& exhibit : exhibits()) {
    const auto run = std::ranges::find(reproductions, exhibit.experiment, &Reproduction::name);
    if (exhibit.experiment.empty()) {
      rows.push_back({exhibit, DataStanding::absent, exhibit.remark});
    } else if (run == reproductions.end()) {
      whole = false;
    } else if (run->data == DataStanding::absent) {
      rows.push_back({exhibit, run->data, run->findings.note});
    } else {
      rows.push_back({exhibit, exhibit.substitute ? DataStanding::substitute : run->data,
                      exhibit.remark, run->name + "-" + exhibit.figure});
    }
  }
  if (!whole) {
    std::erase_if(rows, [](const ListedExhibit& row) { return row.exhibit.experiment.empty(); });
  }
}

std::string ExhibitList::tally() const {
  const auto substitutes = std::ranges::count(rows, DataStanding::substitute, &ListedExhibit::data);
  const auto absent = std::ranges::count(rows, DataStanding::absent, &ListedExhibit::data);
  return fmt::format("{}: {} drawn, {} drawn on a substitute, {} missing.",
                     whole ? "The sources' experimental results" : "These experiments' results",
                     std::ssize(rows) - substitutes - absent, substitutes, absent);
}

std::string name(DataStanding standing) {
  constexpr std::array names{"published", "rebuilt", "substitute", "missing"};
  return names.at(static_cast<std::size_t>(standing));
}

}  // namespace sonde
