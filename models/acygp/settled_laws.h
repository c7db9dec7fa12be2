#pragma once

#include <optional>

#include "sonde/core/options.h"
#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/spec.h"

namespace sonde {

/// The laws of `spec`, which was read from `options`, if they leave nothing to learn. A spec cannot
/// hold waves or a mean for each label, so in any other model those throw InputError.
[[nodiscard]] std::optional<Laws> settled_laws(const Options& options, const ModelSpec& spec);

}  // namespace sonde
