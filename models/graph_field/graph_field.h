#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// A Gaussian random field whose precision is the Laplacian of the domain's graph, plus a ridge.
[[nodiscard]] ModelKind graph_field_model();

}  // namespace sonde
