#pragma once

#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// Whether two scenarios have equal domains and known readings, so that one prior serves both.
[[nodiscard]] bool same_ground(const Scenario& a, const Scenario& b);

[[nodiscard]] bool same_columns_and_edges(const Domain& a, const Domain& b);

}  // namespace sonde
