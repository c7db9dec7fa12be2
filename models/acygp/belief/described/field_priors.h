#pragma once

#include "sonde/models/acygp/belief/described/field_bank.h"
#include "sonde/models/acygp/belief/setting.h"

namespace sonde {

/// The fields of a described model before any reading. Throws std::length_error if one is too rough
/// for so many points.
[[nodiscard]] AttributeFields field_priors(const AcyGpSetting& setting);

}  // namespace sonde
