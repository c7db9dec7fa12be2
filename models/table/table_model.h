#pragma once

#include <memory>

#include "sonde/models/table/worlds_file.h"
#include "sonde/sim/registry.h"

namespace sonde {

/// A prior that lists its worlds. Conditioning on readings is exact.
[[nodiscard]] std::shared_ptr<const Belief> table_belief(WeightedWorlds worlds,
                                                         std::shared_ptr<const Domain> domain);

[[nodiscard]] ModelKind table_model();

}  // namespace sonde
