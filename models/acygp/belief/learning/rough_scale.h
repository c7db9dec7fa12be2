#pragma once

#include <cstddef>

#include "sonde/models/acygp/belief/learning/evidence_table.h"

namespace sonde {

/// Roughly where an attribute's terms lie.
struct RoughScale {
  double centre = 0;
  double spread = 1;
  double doubt = 0;  ///< The sd of the spread's logarithm, if only readings tell it.
};

/// From the model's numbers or rough range if it has any, and from the readings.
[[nodiscard]] RoughScale rough_scale(const LearningModel& model, const EvidenceTable& evidence,
                                     std::size_t attribute);

/// Whether the model or the evidence tells the attribute's size. If not, its scale is a guess.
[[nodiscard]] bool has_units(const LearningModel& model, const EvidenceTable& evidence,
                             std::size_t attribute);

}  // namespace sonde
