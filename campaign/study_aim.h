#pragma once

#include "sonde/core/value.h"
#include "sonde/sim/mission/problem.h"
#include "sonde/store/aim.h"

namespace sonde {

/// `resolved` is the case's sections, with defaults filled in.
[[nodiscard]] Aim aim_of(const Problem& problem, const Value& resolved);

}  // namespace sonde
