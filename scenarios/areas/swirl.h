#pragma once

#include "sonde/scenarios/areas/areas.h"

namespace sonde {

/// `swirl("u", "v")`: the cosine between a flow and the rotation (-dy, dx).
[[nodiscard]] PatternFunction swirl_function();

}  // namespace sonde
