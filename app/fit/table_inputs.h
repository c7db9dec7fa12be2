#pragma once

#include <span>
#include <string>
#include <vector>

#include "sonde/core/table.h"
#include "sonde/models/acygp/spec.h"

namespace sonde {

struct TableInput {
  std::string column;
  /// The two of a position share a group, and are named x,y or lon,lat as a study names them.
  InputSpec spec;
  std::string units;  ///< Empty if they are the column's own.
  std::vector<double> values;
};

/// Inputs of these names, without values. A position is a pair such as x,y, x_km,y_km,
/// easting,northing or longitude,latitude. Every other input has a group of its own.
[[nodiscard]] std::vector<TableInput> named_inputs(std::span<const std::string> columns);

/// Gives them values: degrees as metres, and dates as days. Throws InputError.
void read_inputs(const Table& table, std::span<TableInput> inputs);

/// Throws InputError with the nearest name.
[[nodiscard]] std::size_t named_column(const Table& table, const std::string& name);

}  // namespace sonde
