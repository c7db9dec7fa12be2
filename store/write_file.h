#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

namespace sonde {

/// The file appears, or is replaced, whole or not at all. Its folder is made if need be.
/// A failure to write throws std::runtime_error.
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

/// Whether a regular file holds nothing, or begins as one that Sonde writes does.
[[nodiscard]] bool is_empty_or_begins(const std::filesystem::path& file, std::string_view opening);

}  // namespace sonde
