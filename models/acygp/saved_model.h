#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/spec.h"

namespace sonde {

/// One weight, as an [[edge]] would fix it.
struct NamedWeight {
  std::string from;
  std::string to;
  std::optional<std::string> from_label;  ///< If that end is a category.
  std::optional<std::string> to_label;
  double value = 0;
};

[[nodiscard]] std::vector<NamedWeight> named_weights(const ModelSpec& spec, const Laws& laws);

/// A fitted model as the [model] table of a study, with every digit, so that read_spec() gives the
/// same laws back.
[[nodiscard]] std::string saved_model(const ModelSpec& spec, const Laws& laws);

}  // namespace sonde
