#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// A known number of equal sources, each in its own cell of a grid. Its beliefs are SourceSearches.
[[nodiscard]] ModelKind sources_model();

}  // namespace sonde
