#pragma once

// The tasks of thesis sections 5.11.1 to 5.11.4. docs/data.md describes their files.

#include <filesystem>

#include "sonde/app/experiments/acygp/gap_task.h"

namespace sonde {

// Where each file lies in the folder of outside data.
inline constexpr const char* jura_file = "jura/jura.csv";
inline constexpr const char* exchange_file = "exchange/exchange2007.csv";
inline constexpr const char* andromeda_file = "andromeda/andromeda54.csv";

[[nodiscard]] GapTask synthetic_task();

// These take that folder, and throw InputError if the file does not have the published shape.
[[nodiscard]] GapTask jura_task(const std::filesystem::path& data);
[[nodiscard]] GapTask exchange_task(const std::filesystem::path& data);
[[nodiscard]] GapTask andromeda_task(const std::filesystem::path& data);

}  // namespace sonde
