#pragma once

#include <vector>

#include "sonde/analysis/merit.h"
#include "sonde/analysis/summary.h"

namespace sonde {

/// A value for some of a planner's trials, in their order.
struct Series {
  Integers trials;
  Doubles values;

  /// Skips NaN.
  void add(std::int64_t trial, double value);
};

/// One planner in one case of one file, with the values that pairing needs.
struct Tally {
  PlannerSummary summary;
  Series scores;
  Series savings;  ///< The costs under `until`, or the gauge that ranks; more is better.
  std::map<std::string, Series> gauges;

  [[nodiscard]] const Series& merits(const Aim& aim) const {
    return aim.until || !aim.rank_by.empty() ? savings : scores;
  }
};

/// By case, then planner.
[[nodiscard]] std::vector<Tally> read_tallies(const ResultsReader& results);

/// How Tally::merits() are summed up in this case.
[[nodiscard]] Averaging merit_averaging(const Header& header, std::size_t case_index,
                                        double error_rate);

}  // namespace sonde
