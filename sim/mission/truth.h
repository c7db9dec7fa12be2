#pragma once

#include <memory>
#include <vector>

#include "sonde/sim/mission/motion.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// Where true worlds come from.
struct Truth {
  /// With the prior's attributes, in its order. Null: the prior itself.
  std::shared_ptr<const Belief> worlds;
  /// Values that real data lacks, as exact probes. Reading one is paid for and lost, and with any
  /// the true answer is unknown.
  std::vector<Probe> gaps;
  std::vector<MotionFactory> motions;  ///< By vehicle. Empty: their scenarios' own.
};

}  // namespace sonde
