#pragma once

#include <optional>
#include <vector>

#include "sonde/sim/mission/problem.h"

namespace sonde {

struct MowingSettings {
  std::optional<double> spacing;
  std::optional<double> heading_deg;  ///< Clockwise from north.
  double max_risk = 0;
  bool keeps_to_query = false;  ///< Whether the area is only the sites that the query reads.
};

/// The sites to read, in order: along parallel lines, and then back between them. Of the patterns
/// that the settings leave open, it is the one that, flown as far as the budget goes, leaves the
/// sites in reach nearest to a reading. The scenario's sites have positions.
[[nodiscard]] std::vector<Site> mowing_pattern(const Problem& problem,
                                               const MowingSettings& settings);

/// By site, whether it was read before the mission. A pattern has no stop at those.
[[nodiscard]] std::vector<bool> read_beforehand(const Scenario& scenario);

}  // namespace sonde
