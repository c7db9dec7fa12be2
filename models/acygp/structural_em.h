#pragma once

#include "sonde/models/acygp/fit.h"

namespace sonde {

/// Thesis Algorithm 15: by turns it searches for the graph with the best expected score, and runs EM
/// on that graph's numbers. It goes on from `start`, or if that has no laws, from attributes that
/// stand alone. The best score is that of the readings; the others fall short of it by as much as
/// their expected scores do.
[[nodiscard]] Fit structural_em(Trainer& trainer, const Constraints& constraints,
                                const FitOptions& options, Fit start = {});

}  // namespace sonde
