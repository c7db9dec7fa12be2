#pragma once

#include <filesystem>

namespace sonde {

/// Copies a file and its permissions to a new name, or throws std::system_error with the cause.
/// std::filesystem::copy_file() words a full disk as an input/output error.
void copy_whole(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace sonde
