#pragma once

#include "sonde/sim/query/query.h"

namespace sonde {

/// Continuous answers put into bins, so that they can be counted.
struct Coarse {
  Answers answers;
  Objective objective;  ///< What to score the bins by,
  double scale = 1;     ///< and what to multiply that score by.
};

/// Turns each value into the number of its bin. Bins hold equally many, as far as ties allow, which
/// keeps the most information.
void bin_by_rank(std::span<float> values, std::size_t bins, Arena& arena);

/// The bins narrow as the worlds grow in number, and do not depend on the answer's units.
[[nodiscard]] Coarse coarsen(Answers answers, std::size_t worlds, const Objective& objective,
                             Arena& arena);

}  // namespace sonde
