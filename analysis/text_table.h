#pragma once

#include <string>
#include <vector>

namespace sonde {

/// Lines up cells in columns, for a terminal.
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

  /// A column whose cells are all empty is left out, and so is a line of empty headings.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<Heading> headings_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace sonde
