#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "sonde/analysis/text_table.h"
#include "sonde/core/value.h"

namespace sonde {

// What a page holds. Every string is plain text, and is shown as it is whoever wrote it.

struct Paragraph {
  std::string text;
};

/// Text whose lines and spaces matter, folded away under its title.
struct Listing {
  std::string title;
  std::string text;
};

/// The browser calls `draw(figure, data)`, a function in one of this folder's scripts.
/// web/figure.js says what `figure` offers.
struct Figure {
  std::string name;  ///< Of the saved file, without ".svg".
  std::string draw;
  Value data;           ///< Arrives as JSON, so numbers that are not finite become null.
  std::string caption;  ///< How to read it.
};

/// A table of contents, which is never folded away.
struct FigureIndex {
  TextTable table;
  std::vector<std::string>
      figures;  ///< For each row, the one that its first cell leads to, if any.
};

struct Section {
  /// A long table is folded away.
  using Part = std::variant<Paragraph, Listing, TextTable, FigureIndex, Figure>;

  std::string title;
  std::vector<Part> parts;  ///< A section with none is left out.
};

struct Page {
  std::string title;
  std::string lead;                   ///< The conclusion, in a sentence or two.
  std::vector<std::string> planners;  ///< A planner's place here fixes its colour in every figure.
  std::vector<Section> sections;
};

/// One HTML file that needs nothing else.
[[nodiscard]] std::string page_html(const Page& page);

/// Throws InputError if the file exists, and is neither empty nor a page that Sonde wrote.
void check_page_replaceable(const std::filesystem::path& file);

/// The file appears whole or not at all. Throws as check_page_replaceable() does.
void write_page(const Page& page, const std::filesystem::path& file);

}  // namespace sonde
