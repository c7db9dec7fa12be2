#pragma once

#include <cstdint>

#include "sonde/models/acygp/fit.h"

namespace sonde::bench {

struct SimulatedTable {
  ModelSpec spec;
  Observations table;
  Eigen::MatrixXd truth;  ///< The table before any cell was emptied.
  Graph graph;
};

/// A draw from a random AcyGP on the unit square. Each attribute has a length from 0.08 to 0.3,
/// scatter from 0.1 to 0.4 of its sd, and on average up to two parents. Each cell is emptied with
/// chance `missing`.
[[nodiscard]] SimulatedTable simulated_table(std::size_t attributes, Eigen::Index rows,
                                             double missing, std::uint64_t seed);

}  // namespace sonde::bench
