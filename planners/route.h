#pragma once

#include <span>
#include <string>

#include "sonde/planners/route_draft.h"
#include "sonde/sim/registry.h"

namespace sonde {

/// The route from the start through the places with these ids, however few moves the mission has.
/// Throws InputError at `where` for an unknown place or a move that the vehicle cannot make.
[[nodiscard]] RouteDraft follow_route(const Problem& problem, std::span<const std::string> ids,
                                      const Location& where);

[[nodiscard]] PlannerKind route_planner();

}  // namespace sonde
