#pragma once

#include <cmath>

#include "sonde/core/random.h"
#include "sonde/models/acygp/observations.h"

namespace sonde::testing {

/// With each cell made unknown by this chance.
[[nodiscard]] inline Observations with_gaps(Observations table, double chance,
                                            RandomStream& random) {
  for (double& value : table.values.reshaped()) {
    value = random.uniform() < chance ? std::nan("") : value;
  }
  return table;
}

}  // namespace sonde::testing
