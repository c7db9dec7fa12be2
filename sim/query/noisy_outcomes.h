#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "sonde/core/arena.h"
#include "sonde/sim/query/grader.h"
#include "sonde/sim/query/partition.h"

namespace sonde {

// The outcomes of noisy readings, each with the answers that it leaves. The sensors' likelihoods
// weight the worlds, so no noise is added to a posterior.

using OutcomeVisitor = std::function<void(double chance, const Posterior&)>;

/// Lists every outcome of `flips`, which are binary probes, within each group of `partition`.
/// Each group takes memory and time in proportion to 2^flips times its number of answers.
void list_flipped_outcomes(const Bank& bank, const Cell& cell, const Partition& partition,
                           std::span<const Probe> flips, const CodedAnswers& answers, Arena& arena,
                           const OutcomeVisitor& visit);

/// Draws `count` outcomes of any probes. With one key, all routes meet the same worlds and noise.
void sample_outcomes(const Bank& bank, const Cell& cell, std::span<const Probe> probes,
                     const CodedAnswers& answers, std::size_t count, Key key,
                     const OutcomeVisitor& visit);

}  // namespace sonde
