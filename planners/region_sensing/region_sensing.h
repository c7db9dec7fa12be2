#pragma once

#include "sonde/sim/registry.h"
#include "sonde/sim/world/source_search.h"

// Planners that look for sparse sources, from Yifei Ma's "Active Search with Complex Actions and
// Rewards". They follow their own rules, whatever the query.

namespace sonde {

[[nodiscard]] PlannerKind region_index_planner();
[[nodiscard]] PlannerKind cass_planner();
[[nodiscard]] PlannerKind point_sensing_planner();
[[nodiscard]] PlannerKind compressive_planner();

/// Throws InputError unless the model is a SourceSearch.
[[nodiscard]] const SourceSearch& source_search_of(const Problem& problem, const Options& options);

/// What a source shows in its own cell, in standard deviations of the noise.
[[nodiscard]] double signal_to_noise(const SourceSearch& search, const Problem& problem);

/// In the scenario `sources`, each site has the place with its number.
[[nodiscard]] inline Decision sense_region(Site site) {
  return {.route = {Place{static_cast<std::uint32_t>(site)}}};
}

/// The nats that a reading tells of whether a region holds the source, if it does so with this
/// chance and then shows `level` standard deviations of the noise.
[[nodiscard]] double region_information(double chance, double level);

/// The mean of a smooth function of a standard normal number, by the trapezoid rule.
[[nodiscard]] double mean_over_noise(const std::function<double(double)>& function);

}  // namespace sonde
