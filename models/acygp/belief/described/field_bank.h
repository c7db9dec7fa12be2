#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "sonde/models/acygp/belief/described/binary_field.h"
#include "sonde/models/acygp/belief/described/normal_field.h"
#include "sonde/sim/world/bank.h"

namespace sonde {

using BinaryFieldPointer = std::shared_ptr<const BinaryField>;
using NormalFieldPointer = std::shared_ptr<const NormalField>;

/// One for each attribute. Normal attributes that edges join share a field.
using AttributeFields = std::vector<std::variant<BinaryFieldPointer, NormalFieldPointer>>;

[[nodiscard]] inline ValueType type_of(const AttributeFields& fields, Attribute attribute) {
  return std::holds_alternative<BinaryFieldPointer>(fields[index(attribute)]) ? ValueType::binary
                                                                              : ValueType::real;
}

/// For fields at no more than `many_points`.
[[nodiscard]] std::unique_ptr<Bank> draw_fields(const AttributeFields& fields, std::size_t worlds,
                                                Key key);

}  // namespace sonde
