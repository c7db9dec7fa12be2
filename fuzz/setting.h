#pragma once

#include <filesystem>

#include "sonde/campaign/study.h"

namespace sonde {

/// A scratch folder with small tables, under the names that the docs use.
[[nodiscard]] const std::filesystem::path& folder_of_small_tables();

[[nodiscard]] const Registry& fuzzed_registry();

/// A survey of `seep` and `heat` at the sites a to d, by one vehicle or by two with late readings.
[[nodiscard]] const Study& fuzzed_survey(bool fleet);

}  // namespace sonde
