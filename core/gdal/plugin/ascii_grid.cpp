#include "sonde/core/gdal/plugin/ascii_grid.h"

#include <cpl_port.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <string>

#include "sonde/core/gdal/library.h"

namespace sonde::gdal {
namespace {

bool is_header_key(const std::string& word) {
  constexpr std::array keys{"ncols",     "nrows",     "xllcorner",    "yllcorner",
                            "xllcenter", "yllcenter", "cellsize",     "dx",
                            "dy",        "cellvalue", "nodata_value", "byteorder"};
  return std::ranges::any_of(keys, [&](const char* key) { return EQUAL(word.c_str(), key); });
}

/// GDAL also takes a decimal comma, and `null` for a gap.
bool is_cell(std::string word) {
  std::ranges::replace(word, ',', '.');
  const char* end = word.data() + word.size();
  double value = 0;
  return std::from_chars(word.data() + (word.size() > 1 && word.front() == '+' ? 1 : 0), end, value)
                 .ptr == end ||
         word == "null";
}

}  // namespace

void require_numeric_cells(const std::filesystem::path& file, std::size_t columns,
                           std::size_t rows) {
  std::ifstream text(file);
  std::string word;
  while (text >> word && is_header_key(word)) {
    text >> word;
  }
  for (std::size_t cell = 0; text && cell < columns * rows; ++cell, text >> word) {
    if (!is_cell(word)) {
      throw Refusal(fmt::format(
          "row {}, column {} holds '{:.30}', which is not a number; write -9999 for a gap",
          cell / columns + 1, cell % columns + 1, word));
    }
  }
  if (text && is_cell(word)) {
    throw Refusal(fmt::format("it has more cells than the {} columns and {} rows in its header",
                              columns, rows));
  }
}

}  // namespace sonde::gdal
