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

std::vector<std::size_t> TextTable::used_columns() const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < headings_.size(); ++column) {
    if (std::ranges::any_of(rows_, [&](const Row& row) { return !row.cells.at(column).empty(); })) {
      columns.push_back(column);
    }
  }
  return columns;
}

std::string TextTable::text() const { return joined("  ", ""); }

std::string TextTable::markdown() const {
  TextTable escaped = *this;
  Row rule{.cells = std::vector<std::string>(headings_.size())};
  for (const std::size_t column : used_columns()) {
    Heading& heading = escaped.headings_[column];
    heading.text = markdown_text(heading.text);
    for (Row& row : escaped.rows_) {
      row.cells[column] = markdown_text(row.cells[column]);
    }
    rule.cells[column] = heading.align == Align::left ? ":--" : "--:";
  }
  escaped.rows_.insert(escaped.rows_.begin(), rule);
  return escaped.joined(" | ", "| ");
}

/// Every cell is followed by `separator`.
std::string TextTable::joined(std::string_view separator, const std::string& opening) const {
  std::vector<std::string> lines(rows_.size() + 1, opening);
  for (const std::size_t column : used_columns()) {
    const Heading& heading = headings_[column];
    std::size_t width = width_of(heading.text);
    for (const Row& row : rows_) {
      width = std::max(width, width_of(row.cells[column]));
    }
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string& cell = line == 0 ? heading.text : rows_[line - 1].cells[column];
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
