#pragma once

#include <span>
#include <vector>

#include "sonde/sim/world/belief.h"

namespace sonde {

struct LikelyReadings {
  std::vector<double> values;  ///< One for each probe.
  double chance = 0;
};

/// At most `most` things that the probes may show, the likeliest first. Where they show numbers
/// that seldom repeat, equally likely bands of the first such number are each stood for by their
/// middle. Chances are exact for exact readings of listed worlds, and otherwise sampled.
[[nodiscard]] std::vector<LikelyReadings> likely_readings(const Belief& belief,
                                                          std::span<const Probe> probes,
                                                          std::size_t most, Key key);

}  // namespace sonde
