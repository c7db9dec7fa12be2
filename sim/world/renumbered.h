#pragma once

#include <memory>

#include "sonde/sim/world/bank.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// The worlds of one model, with the parameters numbered as another model numbers them. Those that
/// the first lacks are empty. Both domains must outlive the result.
[[nodiscard]] std::unique_ptr<Bank> with_parameters_of(const Domain& other,
                                                       std::unique_ptr<Bank> worlds,
                                                       const Domain& own);

}  // namespace sonde
