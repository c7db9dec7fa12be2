#pragma once

#include "sonde/app/experiments/experiment.h"

namespace sonde {

[[nodiscard]] Experiment bandit_linear_experiment();
[[nodiscard]] Experiment bandit_grid_experiment();
[[nodiscard]] Experiment conjugate_covariance_experiment();

}  // namespace sonde
