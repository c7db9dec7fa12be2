#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "sonde/core/table.h"
#include "sonde/models/acygp/spec.h"

namespace sonde {

/// The cells as values of this attribute, with NaN where missing. Throws InputError.
[[nodiscard]] std::vector<double> column_values(const Table& table, std::size_t column,
                                                const AttributeSpec& attribute);

/// The first spelling of each label among `texts`, in an order that ignores letter case, so that
/// `sonde fit` and a study number them alike. Empty texts are no labels.
[[nodiscard]] std::vector<std::string> ordered_labels(std::span<const std::string> texts);

}  // namespace sonde
