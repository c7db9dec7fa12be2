#include "sonde/campaign/study_aim.h"

#include <array>
#include <cmath>

#include "sonde/sim/mission/goal.h"

namespace sonde {

Aim aim_of(const Operation& operation, const Value& resolved) {
  constexpr std::array kinds{"value", "probability", "information"};
  constexpr std::array costs{"moves", "time", "energy"};
  const Objective& objective = operation.scored().query.objective;
  const Value* later = resolved.find("next_query");
  const Value* of =
      (later != nullptr ? later->as<Value::List>()->back() : *resolved.find("query")).find("of");
  Aim aim{.of = of == nullptr ? "" : *of->as<std::string>(),
          .objective = kinds.at(static_cast<std::size_t>(objective.kind)),
          .best_share = objective.best_share,
          .until = objective.until,
          .minimise = costs.at(static_cast<std::size_t>(objective.minimise))};
  if (const std::optional<double>& until = objective.until) {
    const double nowhere = *until == 0 ? -1 : *until - std::abs(*until);
    aim.miss_cost = -Goal(operation.phases.back().vehicles).reward({}, nowhere);
  }
  return aim;
}

}  // namespace sonde
