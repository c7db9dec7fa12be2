#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "sonde/store/reader.h"

namespace sonde {

/// Appends a text as one field. One that a spreadsheet would run as a formula gets an apostrophe
/// in front, unless it is just a number with a sign.
void append_csv_text(std::string& line, std::string_view text);

/// Numbers get the fewest digits that read back exactly, and a missing one is an empty field.
void write_csv(const TableReader& table, std::ostream& out);

}  // namespace sonde
