#include "sonde/store/csv.h"

#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <cmath>
#include <ostream>

namespace sonde {
namespace {

bool is_unsigned_number(std::string_view text) {
  double number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  return failure == std::errc{} && end == text.data() + text.size() && !text.starts_with('-') &&
         std::isfinite(number);
}

bool looks_like_formula(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) {
    return !is_unsigned_number(text.substr(1));
  }
  return text.substr(0, 1).find_first_of("=@\t\r") == 0;
}

void append_number(std::string& line, auto number) {
  std::array<char, 32> digits{};
  line.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
}

void append_field(std::string& line, std::int64_t integer) { append_number(line, integer); }

void append_field(std::string& line, double real) {
  if (!std::isnan(real)) {
    append_number(line, real);
  }
}

void append_field(std::string& line, const std::string& text) { append_csv_text(line, text); }

}  // namespace

void append_csv_text(std::string& line, std::string_view text) {
  // Some spreadsheets also split at semicolons and tabs.
  const std::string_view quote = text.find_first_of(",;\t\"\r\n") == text.npos ? "" : "\"";
  line += quote;
  if (looks_like_formula(text)) {
    line += '\'';
  }
  for (const char letter : text) {
    if (letter == '"') {
      line += '"';
    }
    line += letter;
  }
  line += quote;
}

void write_csv(const TableReader& table, std::ostream& out) {
  std::string text;
  for (const std::string& name : table.columns()) {
    append_csv_text(text, name);
    text += &name == &table.columns().back() ? '\n' : ',';
  }
  out << text;

  for (const Block block : table.blocks()) {
    std::vector<ColumnValues> columns;
    for (const std::string& name : table.columns()) {
      columns.push_back(table.values(name, block));
    }
    text.clear();
    for (std::size_t row = 0; row < block.size; ++row) {
      for (const ColumnValues& column : columns) {
        std::visit([&](const auto& values) { append_field(text, values[row]); }, column);
        text += &column == &columns.back() ? '\n' : ',';
      }
    }
    out << text;
  }
}

}  // namespace sonde
