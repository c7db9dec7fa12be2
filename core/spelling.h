#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace sonde {

// How people and spreadsheets write the values in a table. Letter case never matters.

/// An empty cell, NA, N/A, #N/A, NaN or null.
[[nodiscard]] bool spells_missing(std::string_view text);

/// 0 or 1, true or false, yes or no, or their first letters.
[[nodiscard]] std::optional<bool> spelled_flag(std::string_view text);

/// A finite number whose `decimal_mark` is '.' or ','. The other mark or a space may group
/// thousands.
[[nodiscard]] std::optional<double> spelled_number(std::string_view text, char decimal_mark);

/// For a cell with no column to show its decimal mark: none if it is no number, and two if it is
/// one such as 1,234. So is 1.234 if the cells' `separator` is a semicolon.
[[nodiscard]] std::vector<double> possible_numbers(std::string_view text, char separator = ',');

/// Three zeros could be a thousand.
inline constexpr std::array<std::string_view, 4> zero_decimals{".0", ".00", ",0", ",00"};

/// "7" for "7.0" or "7,00", as pandas and spreadsheets save ids and labels that they took for
/// numbers. Any other text stays as it is.
[[nodiscard]] std::string_view without_zero_decimals(std::string_view text);

}  // namespace sonde
