#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sonde/core/value.h"

namespace sonde {

inline constexpr std::size_t most_study_megabytes = 1;
inline constexpr std::size_t deepest_nesting = 16;

/// A TOML document, which messages call `name`. Dates and times become texts. Throws InputError.
[[nodiscard]] Value parse_toml(std::string_view text, const std::string& name);

/// A value from the command line: as TOML if it is that, and otherwise as a text.
[[nodiscard]] Value parse_argument(std::string_view text, const Location& where);

/// The TOML document of a map.
[[nodiscard]] std::string write_toml(const Value& document);

}  // namespace sonde
