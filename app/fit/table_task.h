#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sonde/app/fit/column_type.h"
#include "sonde/app/fit/table_inputs.h"
#include "sonde/models/acygp/observations.h"

namespace sonde {

inline constexpr std::size_t most_fitted_rows = 200'000;
inline constexpr std::size_t most_fitted_inputs = 16;

struct TableChoices {
  std::filesystem::path data;
  std::optional<std::filesystem::path> model;
  std::vector<std::string> inputs;      ///< If none, those of the model.
  std::vector<std::string> attributes;  ///< Beside the model's. If it has none either, all.
  std::vector<std::string> without;
};

struct AttributeColumn {
  std::size_t column = 0;
  std::string why;     ///< It has its type.
  ValueBounds bounds;  ///< On the values that fill it.
};

struct OmittedColumn {
  std::string name;
  std::string why;
};

/// A user's table as a problem for an AcyGP.
struct TableTask {
  Table table;
  std::vector<TableInput> inputs;
  DescribedModel model;
  std::vector<AttributeColumn> columns;  ///< One for each attribute of the model.
  std::vector<OmittedColumn> left_out;
  Observations observations;
};

/// Throws InputError.
[[nodiscard]] TableTask read_table_task(const TableChoices& choices);

}  // namespace sonde
