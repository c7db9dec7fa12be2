#pragma once

#include "sonde/app/experiments/experiment.h"

namespace sonde {

[[nodiscard]] Experiment synthetic_experiment();
[[nodiscard]] Experiment jura_experiment();
[[nodiscard]] Experiment exchange_experiment();
[[nodiscard]] Experiment andromeda_experiment();
[[nodiscard]] Experiment structure_search_experiment();

}  // namespace sonde
