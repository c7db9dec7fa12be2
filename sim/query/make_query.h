#pragma once

#include <span>

#include "sonde/core/options.h"
#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// The keys of a study's `[query]`.
[[nodiscard]] std::span<const Option> query_options();

/// Throws InputError for a query that is misspelled, or that no route can do better at.
[[nodiscard]] Query make_query(const Options& options, std::span<const ScenarioFunction> functions,
                               const Belief& prior);

/// A wide answer is scored by the readings of its own values. Where other readings may bear on it
/// too, that would be wrong, so this throws InputError unless it holds all the `sensed` attributes.
void check_holds_all_read(const Options& options, const Query& query, const Belief& prior,
                          const Names& sensed);

}  // namespace sonde
