#pragma once

#include <vector>

#include "sonde/sim/mission/gauge.h"

namespace sonde {

/// `accuracy` and `survey_error`, and with a target `hits`, `recall` and `precision`. The target is
/// the only attribute; otherwise each is a class. Sites that are `unlabelled` are left out, and
/// those that are `known` at the start count as read.
[[nodiscard]] Gauges label_gauges(const Domain& domain, bool has_target,
                                  std::vector<Site> unlabelled, std::vector<Reading> known);

}  // namespace sonde
