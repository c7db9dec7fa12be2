#pragma once

#include "sonde/app/experiments/experiment.h"

namespace sonde {

[[nodiscard]] Experiment fire_escape_experiment();
[[nodiscard]] Experiment fire_response_experiment();

}  // namespace sonde
