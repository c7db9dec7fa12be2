#pragma once

#include <vector>

#include "sonde/core/options.h"
#include "sonde/sim/world/bank.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

struct WeightedWorlds {
  StoredBank bank;
  std::vector<double> weights;  ///< One a world: finite, not negative, and not all 0.
};

struct WorldsFile {
  Domain domain;  ///< With every type settled, and the attributes that only the file has.
  WeightedWorlds worlds;
};

/// The settings that say where the worlds are.
[[nodiscard]] std::vector<Option> worlds_file_options();

/// Reads a row a world and a column a site. Throws InputError.
[[nodiscard]] WorldsFile read_worlds_file(const Options& options, const Domain& domain);

}  // namespace sonde
