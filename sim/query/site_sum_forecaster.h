#pragma once

#include <memory>

#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// For a query that sums sites. A route's mean score is a sum of expected terms, each worked out
/// once: by quadrature for one normal attribute, and otherwise by `general`, which also does the
/// rest.
[[nodiscard]] std::unique_ptr<Forecaster> make_site_sum_forecaster(
    Footing footing, std::unique_ptr<Forecaster> general);

}  // namespace sonde
