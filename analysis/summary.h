#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sonde/analysis/estimate.h"
#include "sonde/store/reader.h"

namespace sonde {

struct TrialError {
  std::int64_t trial = 0;
  std::string cause;
};

/// One planner in one case.
struct PlannerSummary {
  std::string name;
  std::size_t case_index = 0;
  std::uint64_t trials = 0;  ///< With those that ended in an error.
  std::uint64_t errors = 0;
  std::optional<TrialError> first_error;
  Estimate score;     ///< A trial that ended in an error counts with its score so far, if any.
  Estimate expected;  ///< The planner's own forecast of the score, at its first move.
  Estimate regret;    ///< Known if `exact` is among the planners.
  Estimate moves;
  double cpu_seconds = 0;  ///< Over all trials.
  double cpu_seconds_per_move = Estimate::unknown;
  std::map<std::string, std::uint64_t> endings;

  [[nodiscard]] std::uint64_t unscored() const { return trials - score.count; }
};

/// Two planners in one case, `a` being the earlier in the study.
struct PairSummary {
  std::string a;
  std::string b;
  std::size_t case_index = 0;
  Estimate difference;  ///< Of a's score less b's, over the trials in which both have one.
};

struct Summary {
  Header header;
  std::uint64_t finished_trials = 0;     ///< By every planner in every case.
  std::vector<PlannerSummary> planners;  ///< By case, then in the study's order.
  std::vector<PairSummary> pairs;

  [[nodiscard]] bool complete() const { return finished_trials >= header.planned_trials; }
};

/// Reads the trials once, in memory that does not grow with their number.
[[nodiscard]] Summary summarise(const ResultsReader& results);

}  // namespace sonde
