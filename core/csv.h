#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sonde {

/// The cells of delimited text, unquoted and trimmed. Table gives them meaning.
struct Csv {
  char separator = ',';
  std::size_t header_line = 0;
  std::vector<std::string> header;

  std::string bytes;                   ///< Every cell below the header, end to end and by row.
  std::vector<std::uint32_t> ends{0};  ///< 0, then where each cell ends in `bytes`.
  std::vector<std::uint32_t> lines;    ///< Where each row starts, from 1.
};

/// Splits text under 4 GB, which messages call `file`. The header is the line near the top that
/// has most of the `expected` names, under whichever separator shows most. Throws InputError.
[[nodiscard]] Csv parse_csv(std::string_view text, const std::string& file,
                            std::span<const std::string> expected);

/// One spelling for those that a header may use: "Max Depth" and "max-depth" give "max_depth".
[[nodiscard]] std::string folded(std::string_view name);

}  // namespace sonde
