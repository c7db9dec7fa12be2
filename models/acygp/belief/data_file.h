#pragma once

#include <vector>

#include "sonde/core/options.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// The readings in the table that the setting `data` names: a row a visit to the site `id`, and a
/// column an attribute. Each has the noise of its attribute's sensor. Throws InputError.
[[nodiscard]] std::vector<Reading> read_data_file(const Options& options, const Domain& domain);

}  // namespace sonde
