#pragma once

#include "sonde/models/acygp/fit.h"

namespace sonde {

/// Allows for all that a fit can get wrong on few readings: the graph, the weights and the kernels.
/// It learns anew without each part of the rows, and predicts that part. An attribute's sds then
/// grow until its 90% intervals would have held that often, and the binary ones' chances move
/// toward even as far as suits those held out. No value changes, and nothing becomes more certain.
///
/// `prediction` is of `table`, by laws that were fitted to it. Attributes with many readings are
/// left as they are, and cost no time.
void allow_for_overfit(const ModelSpec& spec, const Observations& table, const FitOptions& options,
                       Prediction& prediction);

}  // namespace sonde
