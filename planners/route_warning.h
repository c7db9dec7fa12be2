#pragma once

#include <span>
#include <string>

#include "sonde/sim/mission/problem.h"

namespace sonde {

/// What to tell an operator whose fixed route may exceed the risk bound; otherwise empty.
/// The vehicle can follow the route.
[[nodiscard]] std::string route_warning(const Problem& problem, std::span<const Place> route);

}  // namespace sonde
