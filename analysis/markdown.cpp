#include "sonde/analysis/markdown.h"

#include <algorithm>

namespace sonde {

std::string markdown_text(std::string_view text) {
  constexpr std::string_view markup = "\\`*_~[<>&|#$";
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  // A list would start with "- ", "+ ", "1. " or "1) ".
  const std::size_t marker = text.find_first_not_of("0123456789");
  std::string line;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool starts_list = at == marker && std::string_view("-+.)").find(letter) != text.npos &&
                             text.find_first_of(" \t\r\n", at) == at + 1;
    if (starts_list || markup.find(letter) != markup.npos) {
      line += '\\';
    }
    line += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return line;
}

}  // namespace sonde
