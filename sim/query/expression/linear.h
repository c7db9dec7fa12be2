#pragma once

#include <span>
#include <vector>

#include "sonde/sim/query/expression/program.h"

namespace sonde {

/// Whether each part is affine in real attributes, with coefficients that no world changes.
[[nodiscard]] bool is_linear(const Program& program);

/// The parts of a linear program. Terms are in order of attribute and then of site, and none is 0.
[[nodiscard]] std::vector<LinearForm> linear_forms(const Program& program,
                                                   std::span<const Site> visited);

}  // namespace sonde
