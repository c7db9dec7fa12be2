#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace sonde {

/// The file appears, or is replaced, whole or not at all. Its folder is made if need be.
/// A failure to write throws std::runtime_error.
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

}  // namespace sonde
