#pragma once

#include <span>
#include <string>
#include <vector>

#include "sonde/live/log_rows.h"

namespace sonde {

/// Takes the row's readings out of `probes`. False unless it has some, and all that it means.
[[nodiscard]] bool take_readings(const LogRow& row, std::vector<Probe>& probes);

/// The ends of the moves that best account for the next rows, which start at `site`.
[[nodiscard]] std::vector<std::string> places_that_fit(const LiveMission& mission,
                                                       std::size_t vehicle,
                                                       std::span<const LogRow> rows,
                                                       const std::string& site);

}  // namespace sonde
