#pragma once

#include <string>
#include <string_view>

namespace sonde {

[[nodiscard]] bool is_ascii(std::string_view text);

/// Unicode's form NFC, in which "é" is one character even if it was saved as "e" and an accent.
/// Names and labels are kept in it; paths never are. What is not UTF-8 stays as it is, and so does
/// a text with over 1,000 bytes in a row that are not ASCII.
[[nodiscard]] std::string composed(std::string_view text);

/// The same in lower case.
[[nodiscard]] std::string composed_in_lower_case(std::string_view text);

}  // namespace sonde
