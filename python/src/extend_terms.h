#pragma once

#include <functional>
#include <memory>
#include <string>

#include "sonde/sim/query/function.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// Gives a column for each site, which depends on the values at that site alone.
using TermMaker = std::function<Answers(const Bank&, std::span<const Site>, Arena&)>;

/// The query `reduction(term where visited)`, for terms of this type.
[[nodiscard]] std::shared_ptr<const QueryFunction> over_visited(const std::string& reduction,
                                                                TermMaker terms, ValueType type,
                                                                const Domain& domain);

}  // namespace sonde
