#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

void add_built_in_planners(Registry& registry);

}  // namespace sonde
