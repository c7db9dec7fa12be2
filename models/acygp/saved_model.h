#pragma once

#include <string>

#include "sonde/models/acygp/law.h"
#include "sonde/models/acygp/spec.h"

namespace sonde {

/// A fitted model as the [model] table of a study, with every digit, so that read_spec() gives the
/// same laws back.
[[nodiscard]] std::string saved_model(const ModelSpec& spec, const Laws& laws);

}  // namespace sonde
