#include "sonde/app/fit/column_type.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <iterator>

#include "sonde/core/spelling.h"
#include "sonde/models/acygp/column_values.h"

namespace sonde {
namespace {

bool has_word(const std::string& name, std::initializer_list<std::string_view> words) {
  std::string spaced = " " + folded(name) + " ";
  std::ranges::replace_if(
      spaced, [](char c) { return std::string_view("_.()[]").find(c) != std::string::npos; }, ' ');
  return std::ranges::any_of(words, [&](std::string_view word) {
    return spaced.find(fmt::format(" {} ", word)) != std::string::npos;
  });
}

bool is_whole(double value) { return value == std::floor(value); }

/// How many of a column's cells can be read each way.
struct Census {
  std::size_t filled = 0;
  std::size_t flags = 0;
  std::size_t numbers = 0;
  std::size_t amounts = 0;  ///< Such as 50% or $6,512.
  std::size_t limits = 0;   ///< Such as <0.5. Alone, they may be labels of classes.

  [[nodiscard]] bool meant_as_numbers() const {
    return 2 * (numbers + amounts) > filled ||
           (numbers > 0 && numbers + amounts + limits == filled);
  }
};

bool spells_number(std::string_view cell) {
  return spelled_number(cell, '.') || spelled_number(cell, ',');
}

/// Whether it is a number with one of the signs before or after it.
bool is_signed_number(std::string_view cell, std::initializer_list<std::string_view> signs) {
  return std::ranges::any_of(signs, [&](std::string_view sign) {
    if (!cell.starts_with(sign) && !cell.ends_with(sign)) {
      return false;
    }
    std::string rest(
        cell.substr(cell.starts_with(sign) ? sign.size() : 0, cell.size() - sign.size()));
    std::erase(rest, ' ');
    return spells_number(rest);
  });
}

Census census_of(const Table& table, std::size_t column) {
  Census census;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (const std::string_view cell = table.text(row, column); !spells_missing(cell)) {
      ++census.filled;
      census.flags += spelled_flag(cell) ? 1 : 0;
      census.numbers += spells_number(cell) ? 1 : 0;
      census.amounts += is_signed_number(cell, {"%", "‰", "°", "$", "€", "£", "¥"}) ? 1 : 0;
      census.limits += is_signed_number(cell, {"<", ">", "<=", ">=", "≤", "≥", "~"}) ? 1 : 0;
    }
  }
  return census;
}

/// In standard deviations from their mean.
double distance_to(double bound, std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) {
    mean += value / count;
  }
  double variance = 0;
  for (const double value : values) {
    variance += (value - mean) * (value - mean) / count;
  }
  return std::abs(mean - bound) / std::sqrt(variance);
}

/// As a map's classes are often numbered.
bool could_be_codes(std::span<const double> values) {
  return values.size() >= 2 * most_guessed_labels && std::ranges::all_of(values, [](double value) {
           return is_whole(value) && value <= most_guessed_labels;
         });
}

TypeGuess guess_number_type(const std::string& name, std::span<const double> values) {
  const auto guess = [&](AttributeType type, std::string why, double whole = 1) {
    return TypeGuess{{.name = name, .type = type, .whole = whole}, std::move(why)};
  };
  const auto [least, most] = bounds_of(name, values);
  if (least < 0) {
    return guess(AttributeType::normal, "numbers");
  }
  // A normal law would put a sixth of its values past a bound that is one sd from the mean.
  const auto crowded = [&](double bound) {
    const auto at_bound = static_cast<std::size_t>(std::ranges::count(values, bound));
    return distance_to(bound, values) < 1 || (at_bound > 1 && 10 * at_bound >= values.size());
  };
  if (std::isfinite(most)) {
    return crowded(0) || crowded(most)
               ? guess(AttributeType::fraction, fmt::format("0 to {}, many near an end", most),
                       most)
               : guess(AttributeType::normal, fmt::format("numbers, 0 to {}", most));
  }
  const bool has_zero = std::ranges::min(values) == 0;
  if (crowded(0) && has_zero && std::ranges::all_of(values, is_whole)) {
    return guess(AttributeType::count, "whole numbers, many near 0");
  }
  if (crowded(0) && !has_zero) {
    return guess(AttributeType::positive, "above 0, with a long tail");
  }
  return guess(AttributeType::normal,
               could_be_codes(values)
                   ? "a few whole numbers; if codes, give --model the type category"
                   : "numbers, 0 or more");
}

/// Whole numbers that all differ, and either always rise or leave few gaps.
bool numbers_the_rows(std::vector<double> values) {
  const bool rising = std::ranges::is_sorted(values);
  std::ranges::sort(values);
  if (!std::ranges::all_of(values, is_whole) ||
      std::ranges::adjacent_find(values) != values.end()) {
    return false;
  }
  const auto rows = static_cast<double>(values.size());
  const double span = values.back() - values.front() + 1;
  return (rising && (rows >= 10 || (span == rows && values.front() <= 1))) ||
         (rows >= 20 && span < rows * rows / 20);  // Measurements so dense would repeat.
}

}  // namespace

TypeGuess guess_type(const Table& table, std::size_t column) {
  const std::string& name = table.header()[column];
  const Census census = census_of(table, column);
  if (census.filled == 0 || table.holds_dates(column)) {
    return {{.name = name}, census.filled == 0 ? "it is empty" : "it holds dates"};
  }
  if (census.flags == census.filled) {
    return {{.name = name, .type = AttributeType::binary}, "yes or no"};
  }
  if (census.meant_as_numbers()) {
    return guess_number_type(name, present_values(column_values(table, column, {})));
  }
  std::vector<std::string> labels = labels_in(table, column);
  if (labels.size() == 1) {
    return {{.name = name}, "it has one value only"};
  }
  if (labels.size() > most_guessed_labels || 2 * labels.size() > census.filled) {
    return {{.name = name}, "it holds ids or free text"};
  }
  std::string why = fmt::format("{} labels", labels.size());
  return {{.name = name, .type = AttributeType::category, .labels = std::move(labels)},
          std::move(why)};
}

std::optional<std::string> reason_to_leave_out(const Table& table, std::size_t column) {
  const std::string& name = table.header()[column];
  if (name.empty()) {
    return "it has no name";
  }
  if (has_word(name, {"id", "fid", "objectid", "uuid"})) {
    return "it holds ids";
  }
  if (has_word(name, {"note", "notes", "comment", "comments", "remarks"})) {
    return "it holds free text";
  }
  for (const std::string_view suffix : {"_sd", "_chance"}) {
    const std::string stem = name.substr(0, name.rfind(suffix));
    if (name.ends_with(suffix) && table.find(stem)) {
      return "it is the uncertainty of " + in_quotes(stem);
    }
  }
  const Census census = census_of(table, column);
  if (census.filled == 0 || census.numbers < census.filled || table.holds_dates(column)) {
    return census.filled > 0 && labels_in(table, column).size() == 1
               ? std::optional("it has one value only")
               : std::nullopt;
  }
  const std::vector<double> values = present_values(column_values(table, column, {}));
  if (std::ranges::min(values) == std::ranges::max(values)) {
    return "it has one value only";
  }
  if (values.size() == table.rows() && numbers_the_rows(values)) {
    return "it numbers the rows";
  }
  return std::nullopt;
}

std::vector<std::string> labels_in(const Table& table, std::size_t column) {
  std::vector<std::string> texts;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (const std::string_view cell = table.text(row, column); !spells_missing(cell)) {
      texts.emplace_back(cell);
    }
  }
  return ordered_labels(texts);
}

ValueBounds bounds_of(const std::string& name, std::span<const double> values) {
  if (values.empty() || std::ranges::min(values) < 0) {
    return {};
  }
  const double top = std::ranges::max(values);
  const bool percent =
      has_word(name, {"pct", "percent", "percentage"}) || name.find('%') != std::string::npos;
  const bool share = has_word(name, {"cover", "coverage", "fraction", "frac", "proportion", "share",
                                     "probability", "humidity"});
  if (top <= 1 && !percent && (share || top == 1)) {
    return {0, 1};
  }
  return top <= 100 && (percent || share || top == 100) ? ValueBounds{0, 100} : ValueBounds{0};
}

std::vector<double> present_values(std::span<const double> values) {
  std::vector<double> present;
  std::ranges::remove_copy_if(values, std::back_inserter(present),
                              [](double value) { return std::isnan(value); });
  return present;
}

}  // namespace sonde
