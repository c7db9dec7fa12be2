#include "sonde/sim/query/expression/compile.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string>

#include "sonde/sim/query/expression/check.h"
#include "sonde/sim/query/expression/syntax.h"

namespace sonde {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

/// The text around `offset` on one line, and below it a caret.
std::string pointing_at(std::string_view text, std::size_t offset) {
  constexpr std::size_t reach = 60;
  const auto boundary = [&](std::size_t at) {
    const std::string_view rest = text.substr(std::min(at, text.size()), 3);
    return static_cast<std::size_t>(std::ranges::find_if(rest, starts_character) - text.begin());
  };
  const std::size_t first = offset > reach ? boundary(offset - reach) : 0;
  const std::size_t last = boundary(offset + reach);
  const std::string before =
      (first > 0 ? "..." : "") + std::string(text.substr(first, offset - first));
  std::string line = fmt::format("{}{}{}", before, text.substr(offset, last - offset),
                                 last < text.size() ? "..." : "");
  std::ranges::replace_if(
      line, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, ' ');
  return fmt::format("    {}\n    {:>{}}", line, '^',
                     std::ranges::count_if(before, starts_character) + 1);
}

}  // namespace

std::shared_ptr<const QueryFunction> compile_expression(std::string_view text,
                                                        const Vocabulary& vocabulary,
                                                        const Location& where) {
  try {
    return check_expression(parse_expression(text), vocabulary);
  } catch (const ExpressionMistake& mistake) {
    throw InputError(where,
                     fmt::format("{}\n{}", mistake.what(), pointing_at(text, mistake.offset())));
  }
}

}  // namespace sonde
