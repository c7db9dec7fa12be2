#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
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
  Value settings;                       ///< Of the model, if it has no file.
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
  Csv written;  ///< Unless all is ASCII, the cells as they were saved, since some may be paths.
  std::vector<TableInput> inputs;
  DescribedModel model;
  std::vector<AttributeColumn> columns;  ///< One for each attribute of the model.
  std::vector<OmittedColumn> left_out;
  Observations observations;
};

/// Throws InputError.
[[nodiscard]] TableTask read_table_task(const TableChoices& choices);

/// The same for a table held as text, which messages call `choices.data`.
[[nodiscard]] TableTask parse_table_task(std::string_view text, const TableChoices& choices);

/// The task for another table of the same columns, with their types and laws settled.
[[nodiscard]] TableTask with_other_rows(const TableTask& task, const Laws& laws,
                                        std::string_view text);

}  // namespace sonde
