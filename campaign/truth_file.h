#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sonde/core/table.h"
#include "sonde/sim/mission/truth.h"

namespace sonde {

/// The settings of a `[truth]` that names a file.
[[nodiscard]] std::vector<Option> truth_file_options();

/// One true world, from a row a site and a column an attribute. A missing value is a gap, unless
/// one of the `known` readings gives it. `inherited` are renames for the columns that `options`
/// leaves alone. Throws InputError.
[[nodiscard]] Truth read_truth_file(const Options& options, const Renames& inherited,
                                    const std::shared_ptr<const Domain>& domain,
                                    std::span<const Reading> known);

}  // namespace sonde
