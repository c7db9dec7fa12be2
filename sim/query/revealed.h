#pragma once

// For values that the answer holds, its divergence from the prior is the sum of the two terms here.
// Each takes chances from banks of `draws` worlds. They skip readings of other values, and those
// that a belief's Gaussian covers.

#include <memory>
#include <span>

#include "sonde/sim/query/query.h"
#include "sonde/sim/world/belief.h"

namespace sonde {

/// Minus the readings' log-probability under `belief`, which moves on past them. `resolutions` are
/// by attribute, and only those of real ones matter.
[[nodiscard]] double revealed_surprise(const Query& query, std::shared_ptr<const Belief>& belief,
                                       std::span<const Reading> readings,
                                       std::span<const double> resolutions, std::size_t draws,
                                       Key key);

/// The readings' log-likelihood, as expected afterwards.
[[nodiscard]] double revealed_likelihood(const Query& query, const Belief& prior,
                                         std::span<const Reading> readings,
                                         std::span<const double> resolutions, std::size_t draws,
                                         Key key);

/// No reading of a real attribute counts as having less noise than this: a small share of its
/// standard deviation at a typical site.
[[nodiscard]] double resolution_of(Attribute attribute, const Bank& bank, const Domain& domain);

/// Whether it shows a flag, a label or an exact count.
[[nodiscard]] bool shows_whole_values(const Probe& probe, const Domain& domain);

/// How many values a flip can turn a true one into.
[[nodiscard]] double wrong_values(Attribute attribute, const Domain& domain);

}  // namespace sonde
