#include "sonde/core/spelling.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <string>

namespace sonde {
namespace {

constexpr std::string_view minus_sign = "\u2212";
constexpr std::array<std::string_view, 3> spaces{" ", "\u00A0", "\u202F"};
constexpr std::size_t longest_number = 400;  // Room for any double written out in full.

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::any_of(
      words, [&](std::string_view word) { return std::ranges::equal(text, word, {}, lower); });
}

/// Whether `whole` is like "12,345,678".
bool in_thousands(std::string_view whole, char group_mark) {
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const bool at_mark = (whole.size() - i) % 4 == 0;
    if (at_mark ? whole[i] != group_mark
                : std::isdigit(static_cast<unsigned char>(whole[i])) == 0) {
      return false;
    }
  }
  return whole.front() != '0' && whole.front() != group_mark;
}

std::optional<double> unsigned_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool read = error == std::errc{} && end == text.data() + text.size();
  return read && std::isfinite(number) && text.front() != '-' ? std::optional(number)
                                                              : std::nullopt;
}

}  // namespace

bool spells_missing(std::string_view text) {
  return is_one_of(text, {"", "na", "n/a", "#n/a", "nan", "null"});
}

std::optional<bool> spelled_flag(std::string_view text) {
  if (is_one_of(text, {"1", "true", "t", "yes", "y"})) {
    return true;
  }
  if (is_one_of(text, {"0", "false", "f", "no", "n"})) {
    return false;
  }
  const auto number = spelled_number(text, text.find(',') == std::string_view::npos ? '.' : ',');
  return number == 0 || number == 1 ? std::optional(number == 1) : std::nullopt;
}

std::optional<double> spelled_number(std::string_view text, char decimal_mark) {
  if (text.size() > longest_number) {
    return std::nullopt;
  }
  const bool negative = text.starts_with('-') || text.starts_with(minus_sign);
  if (negative || text.starts_with('+')) {
    text.remove_prefix(text.starts_with(minus_sign) ? minus_sign.size() : 1);
  }
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  std::string plain(text);
  for (const std::string_view space : spaces) {
    for (auto at = plain.find(space); at != std::string::npos; at = plain.find(space, at)) {
      plain.replace(at, space.size(), 1, group_mark);
    }
  }
  const std::string_view whole = std::string_view(plain).substr(0, plain.find(decimal_mark));
  const std::size_t last_group = plain.rfind(group_mark);
  if (last_group != std::string::npos &&
      (last_group >= whole.size() || !in_thousands(whole, group_mark))) {
    return std::nullopt;
  }
  std::erase(plain, group_mark);
  std::ranges::replace(plain, decimal_mark, '.');
  const std::optional<double> size = unsigned_number(plain);
  return size && negative ? -*size : size;
}

std::vector<double> possible_numbers(std::string_view text, char separator) {
  const std::optional<double> point = spelled_number(text, '.');
  const std::optional<double> comma = spelled_number(text, ',');
  if (point && comma && point != comma &&
      (separator == ';' || text.find(',') != std::string_view::npos)) {
    return {*point, *comma};
  }
  return point ? std::vector{*point} : comma ? std::vector{*comma} : std::vector<double>();
}

std::string_view without_zero_decimals(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  std::size_t mark = sign;
  while (mark < text.size() && text[mark] >= '0' && text[mark] <= '9') {
    ++mark;
  }
  const bool whole = mark > sign && std::ranges::count(zero_decimals, text.substr(mark)) > 0;
  return whole ? text.substr(0, mark) : text;
}

}  // namespace sonde
