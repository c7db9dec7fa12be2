#pragma once

#include <span>
#include <string>
#include <vector>

#include "sonde/app/fit/table_task.h"

namespace sonde {

/// The columns that the user has named, by their part in the model.
struct ColumnRoles {
  std::vector<std::string> inputs;
  std::vector<std::string> attributes;
  std::vector<std::string> parents;
  std::vector<std::string> without;
  bool open = false;  ///< Whether all other columns are attributes too.

  [[nodiscard]] std::vector<std::string> all() const {
    std::vector<std::string> names;
    for (const auto* some : {&inputs, &attributes, &parents, &without}) {
      names.insert(names.end(), some->begin(), some->end());
    }
    return names;
  }
};

/// Throws InputError if a column is given two parts that clash.
[[nodiscard]] ColumnRoles column_roles(const TableChoices& choices, const Options& model,
                                       std::span<const TableInput> inputs);

/// What each column but the inputs is to the model.
struct SortedColumns {
  SpecContext context{.draws_worlds = false};
  std::vector<std::string> reasons;  ///< For the type of each of the context's attributes.
  std::vector<OmittedColumn> left_out;
};

/// Throws InputError, as when no column can be an attribute.
[[nodiscard]] SortedColumns sort_columns(const Table& table, const ColumnRoles& roles,
                                         const Options& model);

}  // namespace sonde
