#pragma once

#include <optional>
#include <string_view>

namespace sonde {

// How people and spreadsheets write the values in a table. Letter case never matters.

/// An empty cell, NA, N/A, #N/A, NaN or null.
[[nodiscard]] bool spells_missing(std::string_view text);

/// 0 or 1, true or false, yes or no, or their first letters.
[[nodiscard]] std::optional<bool> spelled_flag(std::string_view text);

/// A finite number whose `decimal_mark` is '.' or ','. The other mark or a space may group
/// thousands.
[[nodiscard]] std::optional<double> spelled_number(std::string_view text, char decimal_mark);

}  // namespace sonde
