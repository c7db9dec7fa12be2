#pragma once

#include "sonde/analysis/report/page.h"
#include "sonde/app/experiments/acygp/gap_task.h"

namespace sonde {

/// The truth in a gap, beside what the AcyGP and an independent Gaussian process predict there.
[[nodiscard]] Figure gap_figure(const GapTask& task, const Gap& gap, const GapAttempt& acygp,
                                const GapAttempt& independent);

/// Every attribute along the one input, with nothing hidden.
[[nodiscard]] Figure truth_figure(const GapTask& task);

/// The graphs that were learned with a penalty on edges, and without.
[[nodiscard]] Figure graph_figure(const ModelSpec& spec, const Graph& learned, const Graph& full);

}  // namespace sonde
