#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// Throws InputError if the planner, whose settings these are, starts by aiming the sensor and the
/// query cannot be scored after that.
void check_aim_is_scored(const PlannerFactory& planner, const Problem& problem,
                         const Options& options);

}  // namespace sonde
