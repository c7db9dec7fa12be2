#pragma once

#include <span>

#include "sonde/core/options.h"
#include "sonde/sim/mission/problem.h"

namespace sonde {

/// The keys of a study's `[risk]`.
[[nodiscard]] std::span<const Option> risk_options();

/// Throws InputError if the bound is malformed, or cannot be kept for this query.
[[nodiscard]] RiskPolicy make_risk(const Options& options, const Problem& problem);

/// Throws InputError at `where` if the vehicle has first moves and the ledger admits none.
void check_can_start(const Problem& problem, const Location& where);

}  // namespace sonde
