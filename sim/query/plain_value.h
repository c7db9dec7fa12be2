#pragma once

#include "sonde/sim/query/query.h"

namespace sonde {

/// Whether a mission's score is the expected answer itself.
[[nodiscard]] inline bool is_plain_value(const Objective& objective) {
  return objective.kind == Objective::Kind::value && !objective.top;
}

/// Whether the objective is the mean of the answer, which no reading changes on average.
[[nodiscard]] inline bool is_plain_mean(const Objective& objective) {
  return is_plain_value(objective) && objective.best_share == 1;
}

}  // namespace sonde
