#include "sonde/core/dates.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <string>
#include <utility>

namespace sonde {
namespace {

constexpr std::size_t longest_date = 64;
constexpr double minutes_a_day = 24 * 60;
constexpr std::string_view digit_signs = "0123456789";
constexpr std::array<std::string_view, 12> month_names{
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};

/// Each of these takes what it returns from the front of the text.
std::string_view take_any(std::string_view& text, std::string_view signs) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(signs));
  text.remove_prefix(taken.size());
  return taken;
}

bool take(std::string_view& text, std::string_view word) {
  const bool there = text.starts_with(word);
  text.remove_prefix(there ? word.size() : 0);
  return there;
}

/// -1 unless it is from one to `most` digits.
int number_of(std::string_view digits, std::size_t most) {
  int number = -1;
  if (digits.size() <= most) {
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
  }
  return number;
}

/// A year, month or day as written.
struct Field {
  std::string_view digits;
  int named_month = 0;
};

Field take_field(std::string_view& text) {
  if (const std::string_view digits = take_any(text, digit_signs); !digits.empty()) {
    return {.digits = digits};
  }
  const std::string_view word = take_any(text, "abcdefghijklmnopqrstuvwxyz");
  const auto* name = std::ranges::find_if(month_names, [&](std::string_view month) {
    return word.size() >= 3 && month.starts_with(word);
  });
  return {.named_month =
              name == month_names.end() ? 0 : static_cast<int>(name - month_names.begin()) + 1};
}

std::optional<double> days_of(Field year, Field month, Field day) {
  int y = number_of(year.digits, 4);
  const int m = month.named_month > 0 ? month.named_month : number_of(month.digits, 2);
  const int d = number_of(day.digits, 2);
  if ((year.digits.size() != 2 && year.digits.size() != 4) || m < 0 || d < 0) {
    return std::nullopt;
  }
  if (year.digits.size() == 2) {
    y += y < 69 ? 2000 : 1900;
  }
  const std::chrono::year_month_day date = std::chrono::year(y) / m / d;
  if (!date.ok()) {
    return std::nullopt;
  }
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> take_date(std::string_view& text, DayOrder order) {
  constexpr std::string_view marks = "-/., ";
  const Field first = take_field(text);
  if (const std::string_view all = first.digits; all.size() == 8) {
    return days_of({all.substr(0, 4)}, {all.substr(4, 2)}, {all.substr(6)});
  }
  const std::string_view mark = take_any(text, marks);
  const Field second = take_field(text);
  if (first.digits.size() == 4 && mark == "-" && second.digits.size() == 2 && text.empty()) {
    return days_of(first, second, {"1"});
  }
  const std::string_view next_mark = take_any(text, marks);
  const Field third = take_field(text);
  const bool named = first.named_month > 0 || second.named_month > 0;
  if (!named && (mark != next_mark || (mark != "-" && mark != "/" && mark != "."))) {
    return std::nullopt;
  }
  if (first.digits.size() == 4) {
    return days_of(first, second, third);
  }
  if (!named && mark == "-" && third.digits.size() == 2) {
    return std::nullopt;  // The year could be at either end.
  }
  const bool month_first =
      named ? first.named_month > 0 : mark != "." && order == DayOrder::month_first;
  return month_first ? days_of(third, first, second) : days_of(third, second, first);
}

/// In minutes after midnight.
std::optional<double> take_time(std::string_view& text) {
  int hour = number_of(take_any(text, digit_signs), 2);
  const int minute = take(text, ":") ? number_of(take_any(text, digit_signs), 2) : -1;
  double second = 0;
  if (take(text, ":")) {
    const std::string_view digits = take_any(text, ".0123456789");
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), second);
    if (failure != std::errc{} || end != digits.end()) {
      return std::nullopt;
    }
  }
  take_any(text, " ");
  if (const bool morning = take(text, "am"); morning || take(text, "pm")) {
    hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (morning ? 0 : 12);
  }
  const double minutes = 60 * hour + minute + second / 60;
  const bool valid = hour >= 0 && minute >= 0 && minute < 60 && second < 61;
  return valid && minutes <= minutes_a_day ? std::optional(minutes) : std::nullopt;
}

/// In minutes ahead of UTC.
std::optional<int> take_offset(std::string_view& text) {
  take_any(text, " ");
  for (const std::string_view utc : {"z", "utc", "gmt"}) {
    take(text, utc);
  }
  const bool behind = take(text, "-");
  if (!behind && !take(text, "+")) {
    return 0;
  }
  const std::string_view digits = take_any(text, digit_signs);
  const std::string_view more = digits.size() == 4 ? digits.substr(2) : "0";
  const int hours = number_of(digits.size() == 4 ? digits.substr(0, 2) : digits, 2);
  const int minutes = number_of(take(text, ":") ? take_any(text, digit_signs) : more, 2);
  if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59) {
    return std::nullopt;
  }
  return (behind ? -1 : 1) * (60 * hours + minutes);
}

}  // namespace

std::optional<double> spelled_date(std::string_view text, DayOrder order) {
  if (text.size() > longest_date) {
    return std::nullopt;
  }
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  std::string_view rest = lower;
  const std::optional<double> days = take_date(rest, order);
  if (!days || rest.empty()) {
    return days;
  }
  take_any(rest, "t, ");
  const std::optional<double> minutes = take_time(rest);
  const std::optional<int> offset = take_offset(rest);
  if (!minutes || !offset || !rest.empty()) {
    return std::nullopt;
  }
  return *days + (*minutes - *offset) / minutes_a_day;
}

}  // namespace sonde
