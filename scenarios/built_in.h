#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

void add_built_in_scenarios(Registry& registry);

}  // namespace sonde
