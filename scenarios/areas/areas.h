#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sonde/sim/registry.h"

namespace sonde {

/// A function that a pattern may call.
struct PatternFunction {
  FunctionSignature signature;
  /// Called for each region, with a domain of its sites alone. That has the known columns `dx` and
  /// `dy`, and lasts only for the call. Throws InputError at `where` for a wrong argument.
  std::function<std::shared_ptr<const QueryFunction>(const Domain&, const FunctionCall&)> bind;
};

/// To offer patterns of your own, add this to a registry under another name.
[[nodiscard]] ScenarioKind areas_scenario(std::vector<PatternFunction> functions = {});

[[nodiscard]] ScenarioKind vortex_scenario();

}  // namespace sonde
