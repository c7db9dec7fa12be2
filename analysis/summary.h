#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sonde/analysis/calibration.h"
#include "sonde/analysis/estimate.h"
#include "sonde/analysis/risk_verdict.h"
#include "sonde/store/reader.h"

namespace sonde {

struct TrialError {
  std::int64_t trial = 0;
  std::string cause;
};

/// How long the missions with one ending were.
struct Lengths {
  std::map<std::int64_t, std::uint64_t> trials_by_moves;

  [[nodiscard]] std::uint64_t trials() const;
  [[nodiscard]] double mean_moves() const;
};

/// One planner in one case. Its intervals are 95% each.
struct PlannerSummary {
  std::string name;            ///< With its file's, if another file has a planner of this name.
  std::size_t case_index = 0;  ///< Into Summary::cases.
  std::size_t file_index = 0;
  std::uint64_t trials = 0;  ///< With those that ended in an error.
  std::uint64_t errors = 0;
  std::optional<TrialError> first_error;
  /// What planners are ranked by: the mean score, or under `until` the mean cost, over the best
  /// share of the trials; or a gauge's mean. The case's Aim names it.
  Estimate merit;
  Estimate score;     ///< A trial that ended in an error counts with its score so far, if any.
  Estimate reached;   ///< Under `until`, the share of trials that got there.
  Estimate expected;  ///< The planner's own forecast of the score, at its first move.
  Estimate regret;    ///< Known if `exact` is among the planners.
  std::map<std::string, Estimate> gauges;  ///< At the end of a mission, by name.
  Estimate moves;
  double cpu_seconds = 0;  ///< Over all trials.
  double cpu_seconds_per_move = Estimate::unknown;
  std::map<std::string, Lengths> endings;
  Calibration calibration;
  RiskSummary risk;

  [[nodiscard]] std::uint64_t unscored() const { return trials - score.count; }
};

/// Two planners in the same trials, `a` being the earlier. Differences are a's less b's, over the
/// trials in which both have a value. The intervals of all pairs in all cases hold together, at
/// 95%.
struct PairSummary {
  enum class Winner { neither, a, b };

  std::string a;
  std::string b;
  std::size_t case_index = 0;
  Estimate difference;                 ///< Of the mean scores.
  Estimate merit_difference;           ///< The same, of the merits. The rest is of this.
  double t = Estimate::unknown;        ///< The difference in standard errors.
  double p_value = Estimate::unknown;  ///< Two-sided, for this pair alone at a fixed count.
  double adjusted_p_value = Estimate::unknown;  ///< Below 0.05 just if there is a winner.
  Winner winner = Winner::neither;
  std::uint64_t wins = 0;  ///< Trials in which `a` did better.
  std::uint64_t ties = 0;
  std::uint64_t losses = 0;
  std::map<std::string, Estimate> gauges;  ///< Differences. Each gauge's intervals hold together.

  [[nodiscard]] std::optional<std::string> winner_name() const;

  /// With `a` and `b` exchanged.
  [[nodiscard]] PairSummary reversed() const;
};

struct CaseSummary {
  std::vector<std::pair<std::string, std::string>> settings;  ///< Swept keys and their values.
  Aim aim;

  bool operator==(const CaseSummary&) const = default;

  /// "scenario.moves = 4, model.sd = 2", or empty if nothing is swept.
  [[nodiscard]] std::string label() const;
};

struct FileSummary {
  std::string name;  ///< Empty if it is the only file.
  Header header;
  std::uint64_t finished_trials = 0;  ///< By every planner in every case.
  std::string
      unpaired;  ///< Why its planners are not paired with the first file's, if they are not.

  [[nodiscard]] bool complete() const { return finished_trials >= header.own_trials(); }
};

struct Summary {
  std::vector<FileSummary> files;        ///< At least one.
  std::vector<CaseSummary> cases;        ///< With one file, in the order of its cases.
  std::vector<PlannerSummary> planners;  ///< By case, then in the order of the files and studies.
  std::vector<PairSummary> pairs;        ///< By case.

  /// Those of all the files, each once.
  [[nodiscard]] std::vector<std::string> levels() const;

  /// Whether paired planners are sure to have met them. Levels may draw a trial's world otherwise.
  [[nodiscard]] bool same_worlds() const { return levels().size() < 2; }

  /// How planners are paired: "on the same worlds" or "trial by trial".
  [[nodiscard]] std::string pairing() const;

  [[nodiscard]] std::span<const PlannerSummary> planners_in(std::size_t case_index) const;
  [[nodiscard]] std::span<const PairSummary> pairs_in(std::size_t case_index) const;
};

/// Reads the tables `trials` and `errors` once, and keeps 16 bytes a mission, or 32 under `until`.
[[nodiscard]] Summary summarise(const ResultsReader& results);

/// Cases with the same swept values and aim become one. Planners of two files are paired if the
/// files differ in nothing but their planners and sweeps. Throws InputError for a repeated file.
[[nodiscard]] Summary summarise(std::span<const std::filesystem::path> files);

}  // namespace sonde
