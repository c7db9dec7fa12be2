#pragma once

#include <cstdint>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/sim/mission/budget.h"
#include "sonde/sim/query/evaluator.h"

namespace sonde {

// Settings that several planners share: the declarations, and what they are read into.

[[nodiscard]] std::vector<Option> effort_options(std::int64_t default_rollouts);
[[nodiscard]] Effort read_effort(const Options& options, std::int64_t default_rollouts);

[[nodiscard]] std::vector<Option> sampling_options();
[[nodiscard]] Sampling read_sampling(const Options& options, const Belief& prior);

/// A planner's `worlds` or `outcomes`. Throws InputError if so many would not fit in a bank.
[[nodiscard]] std::size_t read_draws(const Options& options, std::string_view name,
                                     const Belief& prior);

}  // namespace sonde
