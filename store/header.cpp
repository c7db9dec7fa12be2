#include "sonde/store/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace sonde {
namespace {

/// The lines of a study, each behind the heading of its table: "[scenario] moves = 8".
std::vector<std::string> settings_of(const std::string& study) {
  std::vector<std::string> settings;
  std::istringstream lines(study);
  std::string heading;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with('[')) {
      heading = line + " ";
    } else {
      settings.push_back(heading + line);
    }
  }
  return settings;
}

std::string first_difference(const std::string& stored, const std::string& now) {
  const std::vector<std::string> before = settings_of(stored);
  const std::vector<std::string> after = settings_of(now);
  const auto [was, is] = std::ranges::mismatch(before, after);
  return fmt::format("the study has changed: it had {} where it now has {}",
                     was == before.end() ? "nothing" : "`" + *was + "`",
                     is == after.end() ? "nothing" : "`" + *is + "`");
}

}  // namespace

std::vector<std::pair<std::string, std::string>> Header::settings(std::size_t case_index) const {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (std::size_t key = 0; key < sweep_keys.size(); ++key) {
    pairs.emplace_back(sweep_keys[key], sweep_values.at(case_index * sweep_keys.size() + key));
  }
  return pairs;
}

std::optional<std::string> what_changed(const Header& stored, const Header& now) {
  if (stored.format != now.format) {
    return fmt::format("the format was {} and is now {}", stored.format, now.format);
  }
  if (stored.version != now.version) {
    return fmt::format("Sonde's version was {} and is now {}", stored.version, now.version);
  }
  if (stored.seed != now.seed) {
    return fmt::format("the seed was {} and is now {}", stored.seed, now.seed);
  }
  if (stored.study != now.study) {
    return first_difference(stored.study, now.study);
  }
  if (stored.input_names != now.input_names) {
    return "the study reads other input files";
  }
  for (std::size_t input = 0; input < now.input_names.size(); ++input) {
    if (stored.input_sha256[input] != now.input_sha256[input]) {
      return fmt::format("the input '{}' has changed: its SHA-256 began {:.12} and now {:.12}",
                         now.input_names[input], stored.input_sha256[input],
                         now.input_sha256[input]);
    }
  }
  return std::nullopt;
}

}  // namespace sonde
