#pragma once

#include "sonde/sim/registry.h"

namespace sonde {

/// Reading the labels of a graph's nodes, to classify the rest or to find those of one class.
[[nodiscard]] ScenarioKind graph_scenario();

}  // namespace sonde
