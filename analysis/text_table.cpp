#include "sonde/analysis/text_table.h"

#include <algorithm>

#include "sonde/analysis/markdown.h"

namespace sonde {
namespace {

/// Counts the code points of UTF-8.
std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string TextTable::text() const { return joined("  ", ""); }

std::string TextTable::markdown() const {
  TextTable escaped = *this;
  std::vector<std::string> rule;
  for (std::size_t column = 0; column < headings_.size(); ++column) {
    Heading& heading = escaped.headings_[column];
    heading.text = markdown_text(heading.text);
    bool used = false;
    for (std::vector<std::string>& row : escaped.rows_) {
      row.at(column) = markdown_text(row.at(column));
      used = used || !row[column].empty();
    }
    rule.emplace_back(!used ? "" : heading.align == Align::left ? ":--" : "--:");
  }
  escaped.rows_.insert(escaped.rows_.begin(), rule);
  return escaped.joined(" | ", "| ");
}

/// Every cell is followed by `separator`.
std::string TextTable::joined(std::string_view separator, const std::string& opening) const {
  std::vector<std::string> lines(rows_.size() + 1, opening);
  for (std::size_t column = 0; column < headings_.size(); ++column) {
    const Heading& heading = headings_[column];
    std::size_t width = 0;
    for (const std::vector<std::string>& row : rows_) {
      width = std::max(width, width_of(row.at(column)));
    }
    if (width == 0) {
      continue;
    }
    width = std::max(width, width_of(heading.text));
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string& cell = line == 0 ? heading.text : rows_[line - 1][column];
      const std::string padding(width - width_of(cell), ' ');
      lines[line] += heading.align == Align::left ? cell + padding : padding + cell;
      lines[line] += separator;
    }
  }

  std::string text;
  for (std::string& line : lines) {
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) {
      text += line + '\n';
    }
  }
  return text;
}

}  // namespace sonde
