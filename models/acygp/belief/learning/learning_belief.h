#pragma once

#include <memory>

#include "sonde/models/acygp/belief/learning/learning_model.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// The belief of any model, given its data. Its worlds differ in all that the model leaves open.
/// Throws InputError if the rules for an edge cannot be met.
[[nodiscard]] std::shared_ptr<const Belief> learning_belief(AcyGpSetting setting,
                                                            const LearningOptions& options);

}  // namespace sonde
