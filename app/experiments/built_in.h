#pragma once

#include "sonde/app/experiments/experiment.h"
#include "sonde/core/catalogue.h"

namespace sonde {

[[nodiscard]] Catalogue<Experiment> built_in_experiments();

}  // namespace sonde
