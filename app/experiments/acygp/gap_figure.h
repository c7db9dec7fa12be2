#pragma once

#include "sonde/analysis/report/page.h"
#include "sonde/app/experiments/acygp/gap_task.h"

namespace sonde {

/// The truth in a gap, beside what the AcyGP and an independent Gaussian process predict there.
[[nodiscard]] Figure gap_figure(const GapTask& task, const Gap& gap, const GapAttempt& acygp,
                                const GapAttempt& independent);

}  // namespace sonde
