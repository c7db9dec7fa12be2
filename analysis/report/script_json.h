#pragma once

#include <string>

#include "sonde/core/value.h"

namespace sonde {

/// JSON with no "<" in it, so that no text in it can end the script element that holds it.
[[nodiscard]] std::string script_json(const Value& value);

}  // namespace sonde
