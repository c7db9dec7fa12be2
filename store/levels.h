#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace sonde {

/// A line for users if builds for different vector instructions played these files' missions, and
/// otherwise nothing. Such missions may be mixed: each is a fair draw, whichever build played it.
[[nodiscard]] std::string mixed_levels_note(std::span<const std::filesystem::path> results);

}  // namespace sonde
