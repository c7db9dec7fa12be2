#include "sonde/store/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace sonde {
namespace {

struct Setting {
  std::string key;  ///< With its table: "`moves` under [scenario]".
  std::string value;
  std::string table;  ///< Its heading: "[scenario]".

  bool operator==(const Setting&) const = default;
};

/// A resolved study has a line for each setting. Tables of a list go by their number.
std::vector<Setting> settings_of(const std::string& study) {
  std::vector<Setting> settings;
  std::map<std::string, std::size_t> headings;
  std::string table;
  std::string place;
  std::istringstream lines(study);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with('[')) {
      const std::size_t number = ++headings[line];
      table = line;
      place = " under " + line + (number > 1 ? fmt::format(" number {}", number) : "");
    } else if (const std::size_t equals = line.find(" = "); equals != std::string::npos) {
      settings.push_back(
          {fmt::format("`{}`{}", line.substr(0, equals), place), line.substr(equals + 3), table});
    }
  }
  return settings;
}

/// A changed value comes first, since a new `kind` is also why other keys come and go.
std::string first_difference(const std::vector<Setting>& before,
                             const std::vector<Setting>& after) {
  std::map<std::string_view, std::string_view> unmatched;
  for (const auto& [key, value, table] : before) {
    unmatched.emplace(key, value);
  }
  std::optional<std::string> addition;
  for (const auto& [key, value, table] : after) {
    const auto was = unmatched.extract(key);
    if (was && was.mapped() != value) {
      return fmt::format("{} was {} and is now {}", key, was.mapped(), value);
    }
    if (!was && !addition) {
      addition = fmt::format("{} was left out and is now {}", key, value);
    }
  }
  if (!unmatched.empty()) {
    const auto& [key, value] = *unmatched.begin();
    return fmt::format("{} was {} and is now left out", key, value);
  }
  return addition.value_or("its settings are in another order");
}

std::vector<Setting> without_planners_or_sweep(std::vector<Setting> settings) {
  std::erase_if(settings, [](const Setting& setting) {
    const std::string& table = setting.table;
    return table.starts_with("[[planner") || table.starts_with("[planner") ||
           table.starts_with("[sweep");
  });
  return settings;
}

std::optional<std::string> change_of_worlds(const Header& before, const Header& now) {
  if (before.version != now.version) {
    return fmt::format("Sonde's version was {} and is now {}", before.version, now.version);
  }
  if (before.seed != now.seed) {
    return fmt::format("the seed was {} and is now {}", before.seed, now.seed);
  }
  return std::nullopt;
}

/// Among the inputs that both read.
std::optional<std::string> change_of_input(const Header& before, const Header& now) {
  for (std::size_t input = 0; input < now.input_names.size(); ++input) {
    const std::string& name = now.input_names[input];
    const std::size_t was =
        std::ranges::find(before.input_names, name) - before.input_names.begin();
    if (was < before.input_names.size() && before.input_sha256[was] != now.input_sha256[input]) {
      return fmt::format("the input '{}' has changed: its SHA-256 began {:.12} and now {:.12}",
                         name, before.input_sha256[was], now.input_sha256[input]);
    }
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t Header::first_trial() const {
  return shard.value_or(Shard{}).first_trial(planned_trials);
}

std::uint64_t Header::own_trials() const { return shard.value_or(Shard{}).trials(planned_trials); }

ScoreRange Header::score_range(std::size_t case_index) const {
  return case_index < score_least.size()
             ? ScoreRange{score_least[case_index], score_most[case_index]}
             : ScoreRange{};
}

ScoreRange Header::gauge_range(const std::string& gauge) const {
  return std::ranges::count(share_gauges, gauge) > 0 ? ScoreRange{0, 1} : ScoreRange{};
}

Aim Header::aim(std::size_t case_index) const {
  return case_index < aims.size() ? aims[case_index] : Aim{};
}

RiskTerms Header::risk(std::size_t case_index) const {
  return case_index < risks.size() ? risks[case_index] : RiskTerms{};
}

std::vector<std::pair<std::string, std::string>> Header::settings(std::size_t case_index) const {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (std::size_t key = 0; key < sweep_keys.size(); ++key) {
    pairs.emplace_back(sweep_keys[key], sweep_values.at(case_index * sweep_keys.size() + key));
  }
  return pairs;
}

std::string mixed_levels_note(const std::vector<std::string>& levels) {
  if (levels.size() < 2) {
    return "";
  }
  return fmt::format(
      "Builds for different vector instructions played these missions ({}). They may draw "
      "different worlds for one trial, so no one of them repeats all the rows. Planners are still "
      "compared trial by trial, and the statistics hold.",
      fmt::join(levels, "; "));
}

std::optional<std::string> what_changed(const Header& stored, const Header& now) {
  if (stored.format != now.format) {
    return fmt::format("the format was {} and is now {}", stored.format, now.format);
  }
  if (auto change = change_of_worlds(stored, now)) {
    return change;
  }
  if (stored.study != now.study) {
    return "the study has changed: " +
           first_difference(settings_of(stored.study), settings_of(now.study));
  }
  if (stored.input_names != now.input_names) {
    return "the study reads other input files";
  }
  return change_of_input(stored, now);
}

std::optional<std::string> what_keeps_apart(const Header& first, const Header& second) {
  if (auto change = change_of_worlds(first, second)) {
    return change;
  }
  if (first.shard != second.shard) {
    return "they hold different trials. `sonde merge` joins shards";
  }
  const std::vector<Setting> before = without_planners_or_sweep(settings_of(first.study));
  const std::vector<Setting> after = without_planners_or_sweep(settings_of(second.study));
  return before == after ? change_of_input(first, second) : first_difference(before, after);
}

}  // namespace sonde
