#pragma once

#include <cstddef>
#include <memory>

#include "sonde/models/acygp/belief/learning/population.h"
#include "sonde/sim/world/bank.h"

namespace sonde {

/// Each world takes its laws and the sites with readings from a particle, and draws the other sites
/// given those.
[[nodiscard]] std::unique_ptr<Bank> draw_worlds(std::shared_ptr<const Population> population,
                                                std::size_t worlds, Key key);

}  // namespace sonde
