#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sonde/sim/registry.h"

namespace sonde {

struct ConformanceNote {
  std::string scenario;
  /// A planner's name, "model NAME", "function NAME" or "metrics"; empty for the scenario itself.
  std::string piece;
  std::string cause;
};

struct Conformance {
  std::vector<ConformanceNote> faults;
  std::vector<ConformanceNote> refusals;  ///< Pieces that do not apply, and said so at load.
  std::vector<ConformanceNote>
      unchecked;          ///< A refusal for each piece that refused every scenario.
  std::size_t pairs = 0;  ///< Of a scenario and a piece, that were run.
};

/// Runs every planner, with little effort, on a few short trials of every scenario's starter study.
///
/// A pair conforms if no mission ends in an error; moves are the vehicle's and within the risk
/// bound; scores are finite; results are the same when run again and on other threads; and the
/// planner meets the same worlds as the others. A scenario needs a sound map, and a planner to run.
[[nodiscard]] Conformance check_conformance(const Registry& registry);

/// The same for only the pairs in which the scenario or the planner is not in `trusted`. Each other
/// new piece meets every starter too: see conformance_pieces.h. Metrics must be repeatable.
[[nodiscard]] Conformance check_conformance(const Registry& registry, const Registry& trusted);

}  // namespace sonde
