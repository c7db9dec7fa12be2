#pragma once

#include <functional>
#include <string>

#include "sonde/sim/mission/planner.h"

namespace sonde {

/// A number for each decision of every planner in a case. It becomes a column of `moves`, and its
/// sum over a mission one of `trials`.
struct Metric {
  std::string name;
  /// Gets the move that was made, or no route if the planner stopped. Threads call it at once, each
  /// with a mission's decisions in order. No planner is charged for its time.
  std::function<double(const Situation&, const Decision&)> measure;
};

}  // namespace sonde
