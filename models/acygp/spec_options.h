#pragma once

// Reads options in the model format.

#include <optional>
#include <string>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/spec.h"
#include "sonde/models/acygp/spec_format.h"

namespace sonde {

/// An attribute that the model must have, whether or not the options describe it.
struct ExpectedAttribute {
  std::string name;
  std::optional<AttributeType> type;  ///< Unless the options give another.
  std::vector<std::string> labels;    ///< Likewise.
  double whole = 1;                   ///< Likewise.
  /// If so, the options may only swap one type of number for another.
  bool sensed = false;
};

/// What a scenario or a table says of the model.
struct SpecContext {
  std::vector<InputSpec> inputs;  ///< The caller's reading of the option `inputs`.
  std::vector<ExpectedAttribute> attributes;
  std::vector<AttributeSpec> known;  ///< Columns that an edge may start from.
  bool draws_worlds = true;          ///< If so, values must fit the floats that worlds hold.
};

struct DescribedModel {
  /// Its attributes are the expected ones, then further ones that the options describe, then the
  /// known columns that edges name.
  ModelSpec spec;
  std::optional<Laws> laws;  ///< If the options leave nothing to learn.
};

/// Throws InputError. Whether the rules for edges agree with one another is not checked here.
[[nodiscard]] DescribedModel read_spec(const Options& options, const SpecContext& context);

}  // namespace sonde
