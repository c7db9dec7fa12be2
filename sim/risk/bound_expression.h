#pragma once

#include <string>

#include "sonde/core/error.h"
#include "sonde/core/risk_bound.h"

namespace sonde {

/// The bound that an expression in `reward` gives, capped at 1. It is exact where the expression is
/// made of straight lines. Throws InputError at `where` unless it is concave, non-decreasing and
/// not negative.
[[nodiscard]] RiskBound parse_bound(const std::string& text, const Location& where);

}  // namespace sonde
