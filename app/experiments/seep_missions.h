#pragma once

#include "sonde/app/experiments/experiment.h"

namespace sonde {

// Thesis section 3.5.1, each over many generated fields.

[[nodiscard]] Experiment seep_depth_range_experiment();
[[nodiscard]] Experiment seep_search_experiment();
[[nodiscard]] Experiment seep_noisy_search_experiment();

}  // namespace sonde
