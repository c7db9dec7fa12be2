#include "sonde/campaign/study_aim.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "sonde/core/spelling.h"
#include "sonde/sim/mission/goal.h"

namespace sonde {
namespace {

void check_ranking(const Aim& aim, std::span<const Gauges> gauges, const Location& where) {
  std::vector<std::string> names;
  for (const Gauges& some : gauges) {
    names.insert(names.end(), some.names.begin(), some.names.end());
  }
  if (std::ranges::count(names, aim.gauge()) == 0) {
    throw InputError(where, names.empty() ? "this scenario has no gauge to rank planners by"
                                          : unknown_name("gauge", aim.gauge(), names));
  }
  if (aim.until || aim.best_share < 1) {
    throw InputError(
        where,
        "'until' and 'best_share' say how planners are ranked, so 'rank_by' cannot go with them");
  }
}

}  // namespace

Aim aim_of(const Simulator& simulator, const Value& resolved) {
  const Operation& operation = simulator.operation();
  constexpr std::array kinds{"value", "probability", "information"};
  constexpr std::array costs{"moves", "time", "energy"};
  const Objective& objective = operation.scored().query.objective;
  const Value* later = resolved.find("next_query");
  const Value& query =
      later != nullptr ? later->as<Value::List>()->back() : *resolved.find("query");
  const Value* of = query.find("of");
  Aim aim{.of = of == nullptr ? "" : *of->as<std::string>(),
          .objective = kinds.at(static_cast<std::size_t>(objective.kind)),
          .best_share = objective.best_share,
          .until = objective.until,
          .minimise = costs.at(static_cast<std::size_t>(objective.minimise))};
  if (const std::optional<double>& until = objective.until) {
    const double nowhere = *until == 0 ? -1 : *until - std::abs(*until);
    aim.miss_cost = -Goal(operation.phases.back().vehicles).reward({}, nowhere);
  }
  if (const Value* gauge = query.find("rank_by"); gauge != nullptr && *gauge != Value("score")) {
    aim.rank_by = *gauge->as<std::string>();
    check_ranking(aim, simulator.gauges(), gauge->where);
  }
  return aim;
}

}  // namespace sonde
