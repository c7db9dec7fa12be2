#pragma once

#include <memory>

#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// Whether a belief is known only by its draws, and has real values or attributes that may bear on
/// one another. Too few drawn worlds then read alike to stand for a posterior.
[[nodiscard]] bool needs_regression(const Belief& belief);

/// Forecasts by regressing the answer on the readings, across drawn worlds. It ranks routes well
/// and quickly, but its scores are approximate.
[[nodiscard]] std::unique_ptr<Forecaster> make_regression_forecaster(Footing footing);

/// Whether many binary readings would leave too few of the belief's drawn worlds alike to score
/// this query by. A plain value needs no outcomes, and a wide answer only their chances.
[[nodiscard]] bool outgrows_cells(const Belief& belief, const Query& query);

/// For binary readings of an answer about binary attributes. It splits or weights worlds, but for
/// information regresses once the outcomes are many. Other objectives rank routes no better for it.
[[nodiscard]] std::unique_ptr<Forecaster> make_flag_forecaster(Footing footing);

}  // namespace sonde
