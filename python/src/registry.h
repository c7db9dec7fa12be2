#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// The built-in pieces. A study is loaded from an ExtendedRegistry, which adds the user's own.
[[nodiscard]] Registry& python_registry();

}  // namespace sonde
