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

/// How many binary readings have so few.
[[nodiscard]] std::size_t most_flags_to_split(std::size_t worlds);

/// Forecasts by regressing the answer on the readings, across drawn worlds. It ranks routes well
/// and quickly, but its scores are approximate.
[[nodiscard]] std::unique_ptr<Forecaster> make_regression_forecaster(Footing footing);

/// Whether many binary readings would leave too few of the belief's drawn worlds alike to score
/// this query by. A plain value needs no outcomes, and a wide answer only their chances.
[[nodiscard]] bool outgrows_cells(const Belief& belief, const Query& query);

/// For binary readings of an answer about binary attributes. It splits or weights worlds while the
/// outcomes are few, and regresses once they outgrow that.
[[nodiscard]] std::unique_ptr<Forecaster> make_flag_forecaster(Footing footing);

}  // namespace sonde
