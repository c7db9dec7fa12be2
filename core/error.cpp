#include "sonde/core/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "sonde/core/edit_distance.h"

namespace sonde {
namespace {

constexpr std::size_t longest_quoted = 60;
constexpr std::size_t most_listed = 12;

std::string prefix(const Location& where) {
  if (where.file.empty()) {
    return {};
  }
  return where.line == 0 ? where.file + ": " : fmt::format("{}:{}: ", where.file, where.line);
}

/// Null unless some name shares at least half its letters with this one.
const std::string* nearest(std::string_view name, std::span<const std::string> known) {
  name = name.substr(0, longest_quoted);
  const std::string* best = nullptr;
  std::size_t least = longest_quoted;
  for (const std::string& whole : known) {
    const std::string_view other = std::string_view(whole).substr(0, longest_quoted);
    const std::size_t distance = edit_distance(name, other);
    if (distance < least && 2 * distance <= std::max(name.size(), other.size())) {
      least = distance;
      best = &whole;
    }
  }
  return best;
}

}  // namespace

InputError::InputError(const Location& where, std::string_view cause)
    : std::runtime_error(prefix(where).append(cause)) {}

std::string in_quotes(std::string_view text) {
  std::string quoted = "'";
  for (const unsigned char byte : text) {
    const bool starts_a_character = (byte & 0xC0) != 0x80;
    if (quoted.size() > longest_quoted + (starts_a_character ? 0 : 3)) {
      return quoted + "...'";
    }
    if (std::iscntrl(byte) != 0) {
      quoted += fmt::format("\\x{:02x}", byte);
    } else {
      quoted += static_cast<char>(byte);
    }
  }
  return quoted + "'";
}

std::string listed(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), most_listed))) {
    list += (list.empty() ? "" : ", ") + in_quotes(name);
  }
  return names.size() > most_listed
             ? fmt::format("{} and {} more", list, names.size() - most_listed)
             : list;
}

std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string> known) {
  const std::string unknown = fmt::format("unknown {} {}", what, in_quotes(name));
  if (const std::string* meant = nearest(name, known)) {
    return fmt::format("{}; did you mean {}?", unknown, in_quotes(*meant));
  }
  return unknown + (known.empty() ? "; there are none" : "; choose from " + listed(known));
}

}  // namespace sonde
