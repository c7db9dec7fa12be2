#pragma once

#include <memory>

#include "sonde/sim/world/belief.h"

namespace sonde {

/// Certainty about everything. The bank has one world.
[[nodiscard]] std::shared_ptr<const Belief> one_world(StoredBank world,
                                                      std::shared_ptr<const Domain> domain);

}  // namespace sonde
