#pragma once

#include <memory>
#include <span>

#include "sonde/sim/query/expression/compile.h"
#include "sonde/sim/query/expression/syntax.h"

namespace sonde {

/// Gives the names their meanings and checks the types. Throws ExpressionMistake.
/// A lone call gives the scenario's own function.
[[nodiscard]] std::shared_ptr<const QueryFunction> check_expression(std::span<const Syntax> pieces,
                                                                    const Vocabulary& vocabulary);

}  // namespace sonde
