#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// The built-in pieces, and those that Python has added. Use it only with the interpreter lock: a
/// study is loaded from a copy. It is never destroyed, so it may hold Python objects.
[[nodiscard]] Registry& python_registry();

}  // namespace sonde
