#pragma once

#include <span>
#include <string>

#include "sonde/analysis/summary.h"

namespace sonde {

// Numbers as tables show them. What is unknown is a dash.

[[nodiscard]] std::string fixed_text(double number, int decimals);

/// Three significant digits, and no exponent for a large number.
[[nodiscard]] std::string brief_text(double number);

/// "83%".
[[nodiscard]] std::string percent_text(double share);

/// "[0.70, 0.80]".
[[nodiscard]] std::string interval_text(const Estimate& estimate, int decimals);

/// "0.75 ± 0.02", or the mean alone if its standard error is unknown.
[[nodiscard]] std::string mean_text(const Estimate& estimate, int decimals);

/// Four decimals, or "<0.0001".
[[nodiscard]] std::string p_text(double p_value);

/// Enough decimals to give the largest merit among these planners four digits.
[[nodiscard]] int merit_decimals(std::span<const PlannerSummary> planners);

}  // namespace sonde
