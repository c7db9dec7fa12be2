#pragma once

#include <cstddef>
#include <vector>

#include "sonde/core/table.h"
#include "sonde/models/acygp/spec.h"

namespace sonde {

/// The cells as values of this attribute, with NaN where missing. Throws InputError.
[[nodiscard]] std::vector<double> column_values(const Table& table, std::size_t column,
                                                const AttributeSpec& attribute);

}  // namespace sonde
