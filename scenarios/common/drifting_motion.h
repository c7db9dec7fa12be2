#pragma once

#include <memory>

#include "sonde/scenarios/common/voyage.h"
#include "sonde/sim/mission/motion.h"

namespace sonde {

/// The true position moves with these errors, collides with the ground and reads where it is.
/// `domain` tells which attributes are numbers, and so can be interpolated. Null: all are.
[[nodiscard]] MotionFactory drifting_motion(std::shared_ptr<const Voyage> voyage,
                                            const VehicleErrors& errors,
                                            std::shared_ptr<const Domain> domain);

}  // namespace sonde
