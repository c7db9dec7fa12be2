#pragma once

#include <span>

#include "sonde/analysis/report/page.h"
#include "sonde/analysis/score_curve.h"
#include "sonde/analysis/summary.h"

namespace sonde {

// The sections drawn from the summary of one file, each in a file of its own under sections/.
// One that does not apply has no parts.

[[nodiscard]] Section scores_section(const Summary& summary);
[[nodiscard]] Section differences_section(const Summary& summary);
[[nodiscard]] Section risk_section(const Summary& summary);
[[nodiscard]] Section progress_section(const Summary& summary, std::span<const ScoreCurve> curves);
[[nodiscard]] Section gauges_section(const Summary& summary, const ResultsReader& results);
[[nodiscard]] Section cpu_section(const Summary& summary);
[[nodiscard]] Section sweeps_section(const Summary& summary);
[[nodiscard]] Section lengths_section(const Summary& summary);
[[nodiscard]] Section calibration_section(const Summary& summary);
[[nodiscard]] Section errors_section(const Summary& summary);
[[nodiscard]] Section provenance_section(const Summary& summary);

}  // namespace sonde
