#pragma once

#include <span>
#include <string>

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
/// too, that would be wrong unless it holds all the `sensed` attributes.
[[nodiscard]] bool holds_all_read(const Query& query, const Belief& prior, const Names& sensed);

/// Throws InputError, which names a reading that is left out, unless holds_all_read().
void check_holds_all_read(const Options& options, const Query& query, const Belief& prior,
                          const Names& sensed);

/// The query for these attributes at every site.
[[nodiscard]] std::string query_for(std::span<const std::string> attributes);

}  // namespace sonde
