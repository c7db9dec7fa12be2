#pragma once

#include "sonde/sim/mission/planner.h"

namespace sonde {

/// The same but for the query and the vehicle, which must outlive it.
[[nodiscard]] inline Situation amended_situation(const Situation& situation, const Query& query,
                                                 const Vehicle& vehicle) {
  // Unpacked, so that this stops compiling if a situation gains a part.
  const auto& [belief, old_query, old_vehicle, state, readings, score, credit, awaited, role,
               interrupt] = situation;
  return {.belief = belief,
          .query = query,
          .vehicle = vehicle,
          .state = state,
          .readings = readings,
          .score = query.objective.kind == old_query.objective.kind ? score : std::nullopt,
          .credit = credit,
          .awaited = awaited,
          .role = role,
          .interrupt = interrupt};
}

}  // namespace sonde
