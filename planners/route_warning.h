#pragma once

#include <span>
#include <string>

#include "sonde/sim/mission/route_risk.h"

namespace sonde {

/// What to tell an operator whose fixed route may exceed the risk bound; otherwise empty.
[[nodiscard]] std::string route_warning(const Problem& problem, std::span<const RouteLeg> legs,
                                        std::span<const Probe> probes);

}  // namespace sonde
