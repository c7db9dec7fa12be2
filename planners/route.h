#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sonde/planners/route_draft.h"
#include "sonde/sim/mission/route_risk.h"
#include "sonde/sim/registry.h"

namespace sonde {

struct FollowedRoute {
  RouteDraft draft;
  std::vector<RouteLeg> legs;
};

/// The route from the start through the places with these ids, however few moves the mission has.
/// Throws InputError at `where` for an unknown place or a move that the vehicle cannot make.
[[nodiscard]] FollowedRoute follow_route(const Problem& problem, std::span<const std::string> ids,
                                         const Location& where);

/// The ids of the places after the start, if the vehicle never has a choice, as with waypoints.
[[nodiscard]] std::optional<std::vector<std::string>> only_route(const Problem& problem);

[[nodiscard]] PlannerKind route_planner();

}  // namespace sonde
