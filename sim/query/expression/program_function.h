#pragma once

#include <memory>

#include "sonde/sim/query/expression/program.h"

namespace sonde {

[[nodiscard]] std::shared_ptr<const QueryFunction> function_of(Program program);

}  // namespace sonde
