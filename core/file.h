#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace sonde {

/// A file's bytes. Throws InputError if it cannot be read or, before reading it, if it is too
/// large.
[[nodiscard]] std::string read_file(const std::filesystem::path& file, std::size_t most_megabytes);

}  // namespace sonde
