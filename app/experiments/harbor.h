#pragma once

#include "sonde/app/experiments/experiment.h"

namespace sonde {

// Thesis section 4.12. Each runs on real bathymetry if the outside data has it, and otherwise on
// made-up ledges.

[[nodiscard]] Experiment harbor_bounds_experiment();
[[nodiscard]] Experiment harbor_validation_experiment();
[[nodiscard]] Experiment harbor_surrounded_experiment();

}  // namespace sonde
