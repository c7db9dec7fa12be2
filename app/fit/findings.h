#pragma once

// What `sonde fit` prints.

#include <span>
#include <string>

#include "sonde/app/fit/table_fit.h"

namespace sonde {

/// The inputs, each attribute's type and the columns left out, all known before any fitting.
[[nodiscard]] std::string columns_text(const TableTask& task);

[[nodiscard]] std::string fit_text(const TableTask& task, const Fit& fit,
                                   std::span<const HeldOutError> errors);

/// All of both.
[[nodiscard]] std::string fit_json(const TableTask& task, const Fit& fit,
                                   std::span<const HeldOutError> errors);

}  // namespace sonde
