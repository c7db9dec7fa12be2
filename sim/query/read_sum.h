#pragma once

#include <optional>
#include <span>

#include "sonde/core/arena.h"
#include "sonde/sim/query/query.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// The answer, if the score is a sum over visited sites and all its terms were read exactly.
/// No belief is needed then.
[[nodiscard]] std::optional<double> read_sum(const Query& query, const Domain& domain,
                                             std::span<const Reading> readings, Arena& scratch);

}  // namespace sonde
