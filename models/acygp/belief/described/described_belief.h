#pragma once

#include <memory>

#include "sonde/models/acygp/belief/setting.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// Whether there is nothing to learn, every attribute is normal or binary, and every edge starts at
/// a known column or joins normal attributes.
[[nodiscard]] bool is_described(const AcyGpSetting& setting);

/// The belief of such a model, given its data. It conditions normal attributes exactly.
/// Throws std::length_error if a field is too rough for so many sites.
[[nodiscard]] std::shared_ptr<const Belief> described_belief(const AcyGpSetting& setting);

}  // namespace sonde
