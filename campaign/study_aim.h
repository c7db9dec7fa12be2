#pragma once

#include "sonde/core/value.h"
#include "sonde/sim/mission/operation.h"
#include "sonde/store/aim.h"

namespace sonde {

/// `resolved` is the case's sections, with defaults filled in.
[[nodiscard]] Aim aim_of(const Operation& operation, const Value& resolved);

}  // namespace sonde
