#pragma once

// For binary values that the answer holds, its divergence from the prior is the sum of the two
// terms here. Each takes chances from banks of `draws` worlds, and skips all other readings.

#include <memory>
#include <span>

#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// Minus the readings' log-probability under `belief`, which moves on past them.
[[nodiscard]] double revealed_surprise(const Query& query, std::shared_ptr<const Belief>& belief,
                                       std::span<const Reading> readings, std::size_t draws,
                                       Key key);

/// The readings' log-likelihood, as expected afterwards.
[[nodiscard]] double revealed_likelihood(const Query& query, const Belief& prior,
                                         std::span<const Reading> readings, std::size_t draws,
                                         Key key);

}  // namespace sonde
