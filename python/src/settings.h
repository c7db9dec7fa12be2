#pragma once

#include <string>

#include "bindings.h"
#include "sonde/core/value.h"

namespace sonde {

/// A setting from booleans, numbers, texts, paths, mappings, sequences and NumPy's kinds of these.
/// Entries that are None are left out. Throws InputError that names `key`, or a key within it.
[[nodiscard]] Value setting_from(py::handle object, const std::string& key);

}  // namespace sonde
