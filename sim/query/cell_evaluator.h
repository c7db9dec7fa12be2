#pragma once

#include <memory>
#include <span>

#include "sonde/sim/query/evaluator.h"

namespace sonde {

/// An evaluator for discrete readings, which split the worlds into cells by what they show.
[[nodiscard]] std::unique_ptr<Evaluator> make_cell_evaluator(Enumeration worlds, const Query& query,
                                                             std::span<const Reading> readings,
                                                             Estimator estimator);

}  // namespace sonde
