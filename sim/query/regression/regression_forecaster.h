#pragma once

#include <memory>
#include <span>

#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// Whether a belief is known only by its draws, and has real values or attributes that may bear on
/// one another. Too few drawn worlds then read alike to stand for a posterior.
[[nodiscard]] bool needs_regression(const Belief& belief);

/// Whether these readings have so few outcomes that many of `worlds` drawn worlds show each.
[[nodiscard]] bool have_few_outcomes(std::span<const Reading> seen, std::span<const Probe> planned,
                                     const Domain& domain, std::size_t worlds);

/// Forecasts by regressing the answer on the readings, across drawn worlds. It ranks routes well
/// and quickly, but its scores are approximate.
[[nodiscard]] std::unique_ptr<Forecaster> make_regression_forecaster(Footing footing);

}  // namespace sonde
