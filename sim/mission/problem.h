#pragma once

#include <memory>
#include <optional>

#include "sonde/sim/mission/risk_policy.h"
#include "sonde/sim/mission/scenario.h"
#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// All that a planner may know before a mission starts. Threads share it.
struct Problem {
  std::shared_ptr<const Scenario> scenario;
  std::shared_ptr<const Belief> prior;  ///< The model, given what the scenario knows.
  Query query;
  std::optional<RiskPolicy> risk;
  /// Whether nothing changes between two decisions but that this vehicle has moved and read. It is
  /// false with a fleet, late or dropped readings, or a query that changes.
  bool plain = true;
};

}  // namespace sonde
