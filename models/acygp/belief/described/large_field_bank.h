#pragma once

#include "sonde/models/acygp/belief/described/field_bank.h"

namespace sonde {

/// As draw_fields(), for fields at more than `many_points`. The bank is a StreamedBank.
[[nodiscard]] std::unique_ptr<Bank> draw_large_fields(const AttributeFields& fields,
                                                      std::size_t worlds, Key key);

}  // namespace sonde
