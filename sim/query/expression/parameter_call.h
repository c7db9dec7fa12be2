#pragma once

#include <memory>
#include <span>
#include <string>

#include "sonde/sim/query/function.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// As a query writes it: "edge(mound, seep)".
[[nodiscard]] std::string spell(const ParameterTraits& parameter);

/// The parameter with the name and arguments of `wanted`. Throws InputError.
[[nodiscard]] Parameter find_parameter(const Domain& domain, const ParameterTraits& wanted);

/// Its value in each world.
[[nodiscard]] std::shared_ptr<const QueryFunction> parameter_function(Parameter parameter,
                                                                      ValueType type);

}  // namespace sonde
