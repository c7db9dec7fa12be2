#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "sonde/sim/query/function.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// What the names in an expression can mean.
struct Vocabulary {
  const Domain& domain;
  std::span<const ScenarioFunction> functions;
  std::span<const Site> known;  ///< Sites whose values are certain before the first move.
};

/// The result keeps no reference to the vocabulary. Throws InputError at `where`.
[[nodiscard]] std::shared_ptr<const QueryFunction> compile_expression(std::string_view text,
                                                                      const Vocabulary& vocabulary,
                                                                      const Location& where = {});

}  // namespace sonde
