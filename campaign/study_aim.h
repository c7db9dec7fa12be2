#pragma once

#include "sonde/core/value.h"
#include "sonde/sim/mission/simulator.h"
#include "sonde/store/aim.h"

namespace sonde {

/// `resolved` is the case's sections, with defaults filled in. Throws InputError.
[[nodiscard]] Aim aim_of(const Simulator& simulator, const Value& resolved);

}  // namespace sonde
