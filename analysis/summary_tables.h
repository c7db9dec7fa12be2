#pragma once

#include <span>
#include <string>

#include "sonde/analysis/summary.h"
#include "sonde/analysis/text_table.h"

namespace sonde {

// The tables of one case. One with nothing to show has no rows.

[[nodiscard]] TextTable planner_table(std::span<const PlannerSummary> planners, const Aim& aim);
[[nodiscard]] TextTable pair_table(std::span<const PairSummary> pairs,
                                   std::span<const PlannerSummary> planners,
                                   const std::string& pairing);

[[nodiscard]] TextTable gauge_table(std::span<const PlannerSummary> planners,
                                    std::span<const PairSummary> pairs);

/// Empty if every mission used all its moves.
[[nodiscard]] TextTable ending_table(std::span<const PlannerSummary> planners);

[[nodiscard]] TextTable calibration_table(std::span<const PlannerSummary> planners);

/// A sentence on the trials that calibration leaves out, or nothing if there are none.
[[nodiscard]] std::string left_out_note(std::span<const PlannerSummary> planners);

}  // namespace sonde
