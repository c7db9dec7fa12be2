#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

[[nodiscard]] ModelKind acygp_model();

}  // namespace sonde
