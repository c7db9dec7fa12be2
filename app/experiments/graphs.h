#pragma once

#include <vector>

#include "sonde/app/experiments/experiment.h"

namespace sonde {

/// Active learning, surveying and search on graphs, from Ma's slides.
[[nodiscard]] std::vector<Experiment> graph_experiments();

}  // namespace sonde
