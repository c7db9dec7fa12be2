#pragma once

#include <memory>

#include "sonde/core/value.h"
#include "sonde/sim/query/function.h"

namespace sonde {

/// Whether the answer of `inner` is in `set`: a closed range [low, high], or a list of labels or
/// flags. Throws InputError if the set does not suit the answer.
[[nodiscard]] std::shared_ptr<const QueryFunction> within(
    const std::shared_ptr<const QueryFunction>& inner, const Value& set);

}  // namespace sonde
