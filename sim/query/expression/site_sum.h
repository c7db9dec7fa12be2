#pragma once

#include <optional>

#include "sonde/sim/query/expression/program.h"

namespace sonde {

/// Finds sums and counts over the visited sites, and weighted sums of those.
[[nodiscard]] std::optional<SiteSum> site_sum_of(const Program& program);

}  // namespace sonde
