#pragma once

#include "sonde/models/acygp/fit.h"

namespace sonde {

/// Thesis Algorithm 15: by turns it searches for the graph with the best expected score, and runs
/// EM on that graph's numbers. It goes on from `start`, or if that has no laws, from attributes
/// that stand alone. The scores are the expected ones of the last search (equation 5.29).
[[nodiscard]] Fit structural_em(Trainer& trainer, const Constraints& constraints,
                                const FitOptions& options, Fit start = {});

/// Plain EM from `laws`, whose edges are those that `constraints` require.
[[nodiscard]] Laws refine_laws(Trainer& trainer, const Constraints& constraints, Laws laws);

}  // namespace sonde
