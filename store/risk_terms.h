#pragma once

#include <string>

#include "sonde/core/risk_bound.h"

namespace sonde {

/// What one case's failures are judged against, and what a verdict on them rests on.
struct RiskTerms {
  RiskBound bound;   ///< With no knots if the study has none.
  std::string rule;  ///< "basic" or "shared", if there is a bound.
  double relax = 1;
  std::string assumptions;  ///< The scenario's, with the losses that it leaves out.
  /// What `[truth]` changes from what planners assume: "worlds", "motion", both, or nothing.
  std::string truth_differs;

  bool operator==(const RiskTerms&) const = default;

  [[nodiscard]] bool bounded() const { return !bound.chances.empty(); }
};

}  // namespace sonde
