#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sonde/store/aim.h"
#include "sonde/store/risk_terms.h"
#include "sonde/store/shard.h"

namespace sonde {

/// The layout of results that this Sonde writes.
inline constexpr std::uint64_t results_format = 1;

/// The values that a score can take.
struct ScoreRange {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
};

/// What a results file says about the campaign that made it.
struct Header {
  std::uint64_t format = results_format;
  std::string version;  ///< Of Sonde.
  std::string host;     ///< Where the campaign started.
  std::string cpu;
  /// The vector_level() of every build that played any of the missions. The writer adds its own.
  std::vector<std::string> levels;

  std::string study;  ///< Resolved, as TOML.
  std::uint64_t seed = 0;
  std::uint64_t planned_trials = 0;  ///< In all shards together.
  std::optional<Shard> shard;
  std::optional<double> precision;  ///< If the run looked at its intervals to know when to stop.
  std::vector<std::string> planners;

  std::uint64_t cases = 1;
  std::vector<std::string> sweep_keys;
  std::vector<std::string> sweep_values;  ///< One for each key, case after case.

  std::vector<double> score_least;  ///< With `score_most`, one for each case, if they are known.
  std::vector<double> score_most;
  std::vector<Aim> aims;  ///< These two likewise.
  std::vector<RiskTerms> risks;
  std::vector<std::string> share_gauges;  ///< Those whose values are from 0 to 1.

  std::vector<std::string> input_names;
  std::vector<std::string> input_sha256;  ///< One for each name.

  /// A mission is one planner's attempt at one trial of one case.
  [[nodiscard]] std::uint64_t missions_per_trial() const { return cases * planners.size(); }

  /// The first trial that belongs in this file, and how many do.
  [[nodiscard]] std::uint64_t first_trial() const;
  [[nodiscard]] std::uint64_t own_trials() const;

  [[nodiscard]] ScoreRange score_range(std::size_t case_index) const;
  [[nodiscard]] ScoreRange gauge_range(const std::string& gauge) const;
  [[nodiscard]] Aim aim(std::size_t case_index) const;
  [[nodiscard]] RiskTerms risk(std::size_t case_index) const;

  /// The swept keys and their values in one case.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> settings(
      std::size_t case_index) const;
};

/// Words what it means if missions were played at several `levels`, and is otherwise empty.
[[nodiscard]] std::string mixed_levels_note(const std::vector<std::string>& levels);

/// Words what would keep the two campaigns' trials from belonging together, if anything.
[[nodiscard]] std::optional<std::string> what_changed(const Header& stored, const Header& now);

/// Words what would give the two campaigns' planners different worlds or tasks, if anything, in a
/// case that has the same swept values in both.
[[nodiscard]] std::optional<std::string> what_keeps_apart(const Header& first,
                                                          const Header& second);

}  // namespace sonde
