#pragma once

#include <span>
#include <string>
#include <vector>

#include "sonde/analysis/summary.h"
#include "sonde/analysis/text_table.h"

namespace sonde {

// Failures and verdicts in words. Each is empty where there is no bound and nothing was risked.

/// These two are of one case.
[[nodiscard]] TextTable risk_table(std::span<const PlannerSummary> planners);
[[nodiscard]] TextTable twin_table(std::span<const PlannerSummary> planners);

/// What is particular to a planner: the trials that it needs, its errors, and twins left unused.
[[nodiscard]] std::vector<std::string> risk_notes(std::span<const PlannerSummary> planners);

/// What a verdict assumes, and which losses it leaves out.
[[nodiscard]] std::string risk_assumptions(const RiskSummary& risk);

/// The bound, how sure the verdict is, and then its assumptions.
[[nodiscard]] std::string risk_statement(const RiskSummary& risk);

/// The statements of all planners, each once.
[[nodiscard]] std::vector<std::string> risk_statements(const Summary& summary);

/// A sentence, with no full stop, on the worst violation. Empty if there is none.
[[nodiscard]] std::string violation_sentence(const Summary& summary);

/// A clause on the other verdicts, or with no bound on the failures. It starts with a semicolon.
[[nodiscard]] std::string risk_clause(const Summary& summary);

}  // namespace sonde
