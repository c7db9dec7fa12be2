#pragma once

#include <iosfwd>
#include <string>

#include "sonde/app/fit/table_task.h"
#include "sonde/models/acygp/trainer.h"

namespace sonde {

/// The first line that write_filled_table() writes, with its ending.
[[nodiscard]] std::string filled_header(const TableTask& task);

/// The task's table, with its own separator and decimal mark, and each attribute's empty cells
/// filled. NAME_sd follows each attribute, and NAME_chance too if it is binary.
void write_filled_table(const TableTask& task, const Prediction& prediction, std::ostream& out);

}  // namespace sonde
