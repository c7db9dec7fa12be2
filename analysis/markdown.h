#pragma once

#include <string>
#include <string_view>

namespace sonde {

/// One line of GitHub's Markdown that shows as this text, in a paragraph, heading or table cell.
[[nodiscard]] std::string markdown_text(std::string_view text);

}  // namespace sonde
