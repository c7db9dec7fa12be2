#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// Independent normal values, of which a sensor may read any weighted sum.
[[nodiscard]] ModelKind linear_model();

/// A squared-exponential Gaussian process on a grid with any number of axes.
[[nodiscard]] ModelKind grid_field_model();

}  // namespace sonde
