#pragma once

#include <span>

#include "sonde/sim/query/expression/program.h"

namespace sonde {

/// As QueryFunction::evaluate().
[[nodiscard]] Answers evaluate_program(const Program& program, const Bank& bank,
                                       std::span<const Site> visited, Arena& arena);

}  // namespace sonde
