#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sonde {

/// Lines up cells in columns, for a terminal or Markdown.
class TextTable {
 public:
  enum class Align { left, right };

  struct Heading {
    std::string text;
    Align align = Align::right;
  };

  explicit TextTable(std::vector<Heading> headings) : headings_(std::move(headings)) {}

  /// One cell for each heading.
  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }

  [[nodiscard]] bool empty() const { return rows_.empty(); }

  /// A column whose cells are all empty is left out, and so is a line of empty headings.
  [[nodiscard]] std::string text() const;

  /// The same columns, with every cell escaped.
  [[nodiscard]] std::string markdown() const;

 private:
  [[nodiscard]] std::string joined(std::string_view separator, const std::string& opening) const;

  std::vector<Heading> headings_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace sonde
