#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace sonde {

/// Cells of plain text in columns, for a terminal, Markdown or a page.
class TextTable {
 public:
  enum class Align { left, right };

  struct Heading {
    std::string text;
    Align align = Align::right;

    bool operator==(const Heading&) const = default;
  };

  struct Row {
    std::vector<std::string> cells;
    std::string group;  ///< A page shows it as a title over each run of rows.
  };

  explicit TextTable(std::vector<Heading> headings) : headings_(std::move(headings)) {}

  /// One cell for each heading.
  void add(std::vector<std::string> cells, std::string group = "") {
    rows_.push_back({std::move(cells), std::move(group)});
  }

  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] const std::vector<Heading>& headings() const { return headings_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  /// Those with a cell that is not empty. The others are never shown.
  [[nodiscard]] std::vector<std::size_t> used_columns() const;

  /// A line of empty headings is left out.
  [[nodiscard]] std::string text() const;

  /// The same columns, with every cell escaped.
  [[nodiscard]] std::string markdown() const;

 private:
  [[nodiscard]] std::string joined(std::string_view separator, const std::string& opening) const;

  std::vector<Heading> headings_;
  std::vector<Row> rows_;
};

}  // namespace sonde
