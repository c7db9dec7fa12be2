#pragma once

#include <string>
#include <vector>

#include "sonde/sim/mission/scenario.h"

namespace sonde {

/// The moves that take a real vehicle to its base.
struct WayBack {
  std::vector<Move> moves;  ///< None if it is there, or has no way.
  std::string fault;        ///< A sentence, if it has no way or this one breaks a budget.

  [[nodiscard]] double risk() const;
  [[nodiscard]] std::vector<Place> places() const;
};

/// The way with the least risk, and then the fewest moves; within the budgets if one is found. The
/// scenario has a base. The moves' probes live in `arena`.
[[nodiscard]] WayBack safest_way_home(const Scenario& scenario, VehicleState state, Arena& arena);

}  // namespace sonde
