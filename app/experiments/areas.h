#pragma once

#include "sonde/app/experiments/experiment.h"

namespace sonde {

[[nodiscard]] Experiment area_search_experiment();
[[nodiscard]] Experiment area_vortex_experiment();
[[nodiscard]] Experiment area_soil_experiment();

}  // namespace sonde
