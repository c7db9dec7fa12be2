#pragma once

#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// Whether two scenarios have equal domains and known readings, so that one prior serves both.
[[nodiscard]] bool same_ground(const Scenario& a, const Scenario& b);

}  // namespace sonde
