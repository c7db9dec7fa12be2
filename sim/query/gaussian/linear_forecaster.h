#pragma once

#include <memory>

#include "sonde/sim/query/forecaster.h"

namespace sonde {

/// Whether the belief is Gaussian, and the query's answer is linear and scored as a continuous one.
[[nodiscard]] bool has_closed_form(const Query& query, const Belief& belief);

[[nodiscard]] double mean_of(const LinearForm& form, const Gaussian& gaussian);

/// Forecasts by closed forms, and ignores what binary probes show. If the query has no closed form,
/// it gives the information about the real values that the answer reveals.
[[nodiscard]] std::unique_ptr<Forecaster> make_linear_forecaster(Footing footing);

}  // namespace sonde
