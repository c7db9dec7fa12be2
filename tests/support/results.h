#pragma once

#include <filesystem>
#include <string>

#include "sonde/store/reader.h"

namespace sonde::testing {

/// All of one column of a results file.
template <class Values>
Values whole_column(const std::filesystem::path& file, const std::string& table,
                    std::string_view column) {
  const TableReader reader = ResultsReader(file).table(table);
  return reader.read<Values>(column, {.size = reader.rows()});
}

}  // namespace sonde::testing
