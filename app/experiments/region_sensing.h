#pragma once

#include "sonde/app/experiments/experiment.h"

namespace sonde {

[[nodiscard]] Experiment region_sensing_experiment();
[[nodiscard]] Experiment region_budget_experiment();
[[nodiscard]] Experiment region_satellite_experiment();

}  // namespace sonde
