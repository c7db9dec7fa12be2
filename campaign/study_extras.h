#pragma once

#include <vector>

#include "sonde/sim/registry.h"

namespace sonde {

/// Throws InputError if one of Registry::functions has a name that no query could call it by, or
/// that of a built-in function or a scenario's.
void check_function_names(const Registry& registry);

/// The scenario's query functions, then the registry's. `domain` must outlive the queries.
[[nodiscard]] std::vector<ScenarioFunction> all_functions(const Registry& registry,
                                                          const Scenario& scenario,
                                                          const Domain& domain);

/// Adds the registry's metrics to the scenario's gauges, which then throw InputError for a column
/// whose name is taken or malformed.
void add_metrics(const Registry& registry, Scenario& scenario);

}  // namespace sonde
